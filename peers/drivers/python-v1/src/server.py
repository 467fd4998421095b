"""The fixture server, over stdio, or Streamable HTTP at /mcp and HTTP+SSE at /sse."""

from mcp.types import LoggingLevel
from pydantic import AnyUrl

import tasks_server
from common import asking, prompts_resources, sessions, slow, tools
from common.hosting import RECONNECT_AFTER_MS, Endpoint, MemoryEventStore, log_plainly, read_endpoint
from common.protection import protection
from common.rich_tool import rich_tool
from sdk import Server, add_tool


def build(endpoint: Endpoint | None) -> Server:
    server = Server(
        "mcp",
        tools=[rich_tool()],
        event_store=MemoryEventStore(),
        retry_interval=RECONNECT_AFTER_MS,
        **protection(endpoint),
    )
    for module in (tools, asking, slow, prompts_resources, tasks_server):
        module.add(server)
    for function in asking.EITHER_ERA:
        add_tool(server, function)

    # FastMCP has no public way to these methods, and the SDK's own fixture server takes this one.
    lowlevel = server._mcp_server

    @lowlevel.set_logging_level()
    async def set_level(level: LoggingLevel) -> None:
        sessions.edit(lowlevel.request_context.session).level = level

    @lowlevel.subscribe_resource()
    @lowlevel.unsubscribe_resource()
    async def accept(uri: AnyUrl) -> None:
        """No resource changes, so there is nothing to keep."""

    return server


def main() -> None:
    endpoint = read_endpoint()
    log_plainly()
    server = build(endpoint)
    if endpoint is None:
        server.run("stdio")
    else:
        endpoint.serve(server.streamable_http_app(), server.sse_app())


if __name__ == "__main__":
    main()
