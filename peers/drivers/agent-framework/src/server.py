"""An agent, served over stdio or Streamable HTTP at /mcp. The framework gives it one tool, named after it."""

import warnings
from collections.abc import Sequence
from importlib import metadata
from typing import Any

import anyio
from agent_framework import Agent, ChatResponseUpdate, Content, Message
from mcp import MCPDeprecationWarning, stdio_server
from mcp.server.lowlevel import Server

from common.hosting import RECONNECT_AFTER_MS, MemoryEventStore, log_plainly, read_endpoint
from common.protection import protection
from stub import StubChatClient


async def repeat(messages: Sequence[Message]) -> ChatResponseUpdate:
    return ChatResponseUpdate(role="assistant", contents=[Content.from_text(f"You said: {messages[-1].text}")])


async def serve_stdio(server: Server[Any]) -> None:
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


def main() -> None:
    warnings.simplefilter("ignore", MCPDeprecationWarning)
    endpoint = read_endpoint()
    log_plainly()
    agent = Agent(StubChatClient(repeat), name="agent", description="Repeats what it is told")
    server = agent.as_mcp_server(server_name="agent-framework-core", version=metadata.version("agent-framework-core"))
    if endpoint is None:
        anyio.run(serve_stdio, server)
    else:
        options = {"event_store": MemoryEventStore(), "retry_interval": RECONNECT_AFTER_MS, **protection(endpoint)}
        endpoint.serve(server.streamable_http_app(**options))


if __name__ == "__main__":
    main()
