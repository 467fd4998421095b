"""The Python SDK 1.x in both roles."""

from tests.interop.subjects import DIFFERENCES, LEGACY, OLDER, STDIO, Sdk

# Races of the server's own over HTTP, which docs/sdks/python-v1.md describes.
RACES = ["cancellation/race/at-once", "legacy-tasks", "streams/polling", "streams/replay"]


class PythonV1(Sdk):
    sdk = "python-v1"

    def test_client(self):
        self.assert_client("http", LEGACY, passes=115)

    def test_client_on_stdio(self):
        self.assert_client("stdio", LEGACY, only=STDIO, passes=34)

    def test_client_at_older_revisions(self):
        self.assert_client("http", OLDER, only=DIFFERENCES, passes=65)

    def test_server(self):
        self.assert_http_server(LEGACY, without=RACES, passes=107)

    def test_server_on_stdio(self):
        self.assert_stdio_server(LEGACY, only=["stdio", "legacy-tasks/lifecycle"], passes=30)

    def test_server_at_older_revisions(self):
        self.assert_http_server(OLDER, only=DIFFERENCES, passes=85)
