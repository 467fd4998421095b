"""The driver and the fixture server of the Java SDK."""

from tests.interop.compiled.part import SERVER, CompiledSdk
from tests.interop.subjects import MODERN, Sdk


class Java(CompiledSdk, Sdk):
    sdk, passes, is_slow_to_start = "java", (55, 85, 45), True

    def test_http_server(self):
        """The legacy servlet drops a response now and then, under any scenario, so it is left to the whole runs."""
        self.assert_http_server(MODERN, only=SERVER, passes=self.passes[1])
