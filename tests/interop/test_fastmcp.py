"""A few topics of FastMCP in both roles. scripts/sdks.py plays them all."""

from tests.interop.subjects import LEGACY, MODERN, Sdk


class FastMcp(Sdk):
    sdk = "fastmcp"

    def test_client(self):
        self.assert_client("http", MODERN, only=["auth/pre-registered", "tasks"], passes=48)

    def test_server(self):
        topics = ["elicitation", "streams/replay", "tasks/lifecycle"]
        self.assert_http_server(MODERN + LEGACY, only=topics, passes=101)
