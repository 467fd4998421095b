"""The client of the TypeScript SDK 2.x."""

from tests.interop.subjects import DIFFERENCES, LEGACY, MODERN, OLDER, STDIO, Sdk


class Client(Sdk):
    sdk, is_replayed = "typescript-v2", True

    def test_http(self):
        self.assert_client("http", MODERN + LEGACY, passes=290)

    def test_stdio(self):
        self.is_replayed = False
        self.assert_client("stdio", MODERN + LEGACY, only=[*STDIO, "recovery/outage"], passes=90)

    def test_older_revisions(self):
        self.is_replayed = False
        self.assert_client("http", OLDER, only=DIFFERENCES, passes=65)
