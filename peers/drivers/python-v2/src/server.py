"""The fixture server, in both eras, over stdio, or Streamable HTTP at /mcp and HTTP+SSE at /sse."""

import warnings
from importlib import metadata
from typing import Any

from mcp import MCPDeprecationWarning, types

import changes
from common import asking, prompts_resources, sessions, slow, tools
from common.hosting import RECONNECT_AFTER_MS, Endpoint, MemoryEventStore, log_plainly, read_endpoint
from common.protection import protection
from common.rich_tool import rich_tool
from common.v2 import dual_era_fixtures, input_fixtures, modern_fixtures
from sdk import Server, add_tool


async def set_level(ctx: Any, params: types.SetLevelRequestParams) -> types.EmptyResult:
    sessions.edit(ctx.session).level = params.level
    return types.EmptyResult()


def build(endpoint: Endpoint | None) -> Server:
    options = {"tools": [rich_tool()], "subscriptions": changes.bus, **protection(endpoint)}
    server = Server("mcp", version=metadata.version("mcp"), **options)
    for module in (tools, asking, slow, prompts_resources, input_fixtures, modern_fixtures, dual_era_fixtures, changes):
        module.add(server)
    add_tool(server, tools.test_tool_with_logging, "test_logging_tool")
    # MCPServer has no public way to this method, and the SDK's own fixture server takes this one.
    server._lowlevel_server.add_request_handler("logging/setLevel", types.SetLevelRequestParams, set_level)
    return server


def main() -> None:
    warnings.simplefilter("ignore", MCPDeprecationWarning)
    endpoint = read_endpoint()
    log_plainly()
    server = build(endpoint)
    if endpoint is None:
        server.run("stdio")
    else:
        streamable = server.streamable_http_app(event_store=MemoryEventStore(), retry_interval=RECONNECT_AFTER_MS)
        endpoint.serve(streamable, server.sse_app())


if __name__ == "__main__":
    main()
