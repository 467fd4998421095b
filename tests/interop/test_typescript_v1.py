"""The TypeScript SDK 1.x in both roles. The ordinary servers, which are built on it, show its server on stdio."""

from tests.interop.subjects import DIFFERENCES, LEGACY, OLDER, STDIO, Sdk


class TypeScriptV1(Sdk):
    sdk = "typescript-v1"

    def test_client(self):
        self.assert_client("http", LEGACY, passes=140)

    def test_client_on_stdio(self):
        self.assert_client("stdio", LEGACY, only=STDIO, passes=37)

    def test_client_at_older_revisions(self):
        self.assert_client("http", OLDER, only=DIFFERENCES, passes=65)

    def test_server(self):
        self.assert_http_server(LEGACY, passes=150)

    def test_server_at_older_revisions(self):
        self.assert_http_server(OLDER, only=DIFFERENCES, passes=87)
