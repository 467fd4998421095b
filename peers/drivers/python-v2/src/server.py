"""The fixture server, in both eras, over stdio, or Streamable HTTP at /mcp and HTTP+SSE at /sse."""

import warnings
from typing import Any

from mcp import MCPDeprecationWarning, types

import dual_era_fixtures
import input_fixtures
import modern_fixtures
from common import asking, prompts_resources, sessions, slow, tools
from common.hosting import RECONNECT_AFTER_MS, MemoryEventStore, log_plainly, read_port, serve_http
from sdk import Server, version


async def set_level(ctx: Any, params: types.SetLevelRequestParams) -> types.EmptyResult:
    sessions.edit(ctx.session).level = params.level
    return types.EmptyResult()


async def subscribe(ctx: Any, params: types.SubscribeRequestParams) -> types.EmptyResult:
    sessions.edit(ctx.session).subscribed.add(params.uri)
    return types.EmptyResult()


async def unsubscribe(ctx: Any, params: types.UnsubscribeRequestParams) -> types.EmptyResult:
    sessions.edit(ctx.session).subscribed.discard(params.uri)
    return types.EmptyResult()


def build() -> Server:
    server = Server("mcp", version=version(), tools=[tools.rich_tool()])
    for module in (tools, asking, slow, prompts_resources, input_fixtures, modern_fixtures, dual_era_fixtures):
        module.add(server)
    server.add_tool(tools.test_tool_with_logging, "test_logging_tool", structured_output=False)

    # MCPServer has no public way to these methods, and the SDK's own fixture server takes this one.
    handle = server._lowlevel_server.add_request_handler
    handle("logging/setLevel", types.SetLevelRequestParams, set_level)
    handle("resources/subscribe", types.SubscribeRequestParams, subscribe)
    handle("resources/unsubscribe", types.UnsubscribeRequestParams, unsubscribe)
    return server


def main() -> None:
    warnings.simplefilter("ignore", MCPDeprecationWarning)
    port = read_port()
    log_plainly()
    server = build()
    if port is None:
        server.run("stdio")
    else:
        streamable = server.streamable_http_app(event_store=MemoryEventStore(), retry_interval=RECONNECT_AFTER_MS)
        serve_http(port, streamable, server.sse_app())


if __name__ == "__main__":
    main()
