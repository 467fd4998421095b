"""The driver and the fixture server of mcp-go."""

from tests.interop.compiled.part import CompiledSdk
from tests.interop.subjects import Sdk


class McpGo(CompiledSdk, Sdk):
    sdk, passes = "mcp-go", (100, 150, 50)
