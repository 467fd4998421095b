"""The driver and the fixture server of the Go SDK."""

import shlex

from tests.interop.compiled.part import CompiledSdk
from tests.interop.subjects import MODERN, Sdk
from tests.support import DRIVERS, URL


class Go(CompiledSdk, Sdk):
    sdk, passes = "go", (105, 150, 48)

    def test_protected_server(self):
        start = f"{shlex.quote(str(DRIVERS / 'go' / 'server'))} --port {{port}} --issuer {{issuer}}"
        protected = ["--url", URL, "--start", start, "--issuer", "0"]
        self.assert_as_known("server", "go-server", protected, MODERN, only=["auth"], passes=38)
