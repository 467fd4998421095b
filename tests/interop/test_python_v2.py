"""A few topics of the Python SDK 2.x in both roles. scripts/sdks.py plays them all."""

import shlex

from tests.interop.subjects import DIFFERENCES, LEGACY, MODERN, Sdk
from tests.support import DRIVERS, URL


class PythonV2(Sdk):
    sdk, is_replayed = "python-v2", True

    def test_client(self):
        topics = ["auth/code-flow", "auth/client-key", "auth/enterprise", "caching/keys", "mrtr/retry", "subscriptions"]
        self.assert_client("http", MODERN + LEGACY, only=topics, passes=98)

    def test_client_on_stdio(self):
        self.assert_client("stdio", MODERN, only=["stdio"], passes=22)

    def test_client_at_an_older_revision(self):
        self.assert_client("http", ["2024-11-05"], only=DIFFERENCES, passes=16)

    def test_server(self):
        topics = ["cancellation", "completion", "input", "prompts", "roots", "subscriptions"]
        self.assert_http_server(MODERN + LEGACY, only=topics, passes=154)

    def test_server_at_an_older_revision(self):
        self.assert_http_server(["2025-03-26"], only=DIFFERENCES, passes=41)

    def test_protected_server(self):
        start = f"{shlex.quote(str(DRIVERS / self.sdk / 'server'))} --port {{port}} --issuer {{issuer}}"
        server = ["--url", URL, "--start", start, "--issuer", "0"]
        self.assert_as_known("server", "python-v2-server", server, MODERN, only=["auth"], passes=36)
