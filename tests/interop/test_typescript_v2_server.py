"""The server of the TypeScript SDK 2.x."""

from tests.interop.subjects import DIFFERENCES, LEGACY, MODERN, OLDER, STDIO, Sdk


class Server(Sdk):
    sdk, is_replayed = "typescript-v2", True

    def test_http(self):
        self.assert_http_server(MODERN + LEGACY, passes=335)

    def test_stdio(self):
        self.assert_stdio_server(MODERN, only=STDIO, passes=78)

    def test_a_legacy_session_on_stdio(self):
        self.assert_stdio_server(LEGACY, only=["stdio", "eras", "lifecycle/handshake", "ping"], passes=23)

    def test_older_revisions(self):
        self.is_replayed = False
        self.assert_http_server(OLDER, only=DIFFERENCES, passes=87)
