"""What the tests of the Go, Rust and Java SDKs share. `scripts/compiled-sdks test` runs them."""

from tests.interop.subjects import LEGACY, MODERN
from tests.interop.test_drivers import AnyDriver

# One topic for each part of a driver or a fixture server. scripts/sdks.py plays the rest.
CLIENT = ["auth/enterprise", "auth/step-up", "lifecycle/handshake", "mrtr/retry", "progress/parallel", "subscriptions"]
SERVER = ["completion", "elicitation", "mrtr", "prompts", "resources", "subscriptions/notify", "tasks", "tools"]


class CompiledSdk(AnyDriver):
    """`passes` has the least number of requirements that pass, for the client, the HTTP server and the stdio server."""

    revisions = MODERN + LEGACY

    def test_client(self):
        self.assert_client("http", self.revisions, only=CLIENT, passes=self.passes[0])

    def test_http_server(self):
        self.assert_http_server(self.revisions, only=SERVER, passes=self.passes[1])

    def test_stdio_server(self):
        self.assert_stdio_server(self.revisions, only=["lifecycle/handshake", "stdio/shutdown"], passes=self.passes[2])
