"""What the shared fixtures need of the SDK 1.x, under the names that they have in the other folders."""

from collections.abc import Callable
from typing import Any

from mcp.server.fastmcp import Context
from mcp.server.fastmcp import FastMCP as Server
from mcp.server.fastmcp.tools import Tool

from common.protocol import Json

__all__ = ["Context", "Server", "Tool", "add_tool", "prompt_messages"]


def add_tool(server: Server, run: Callable[..., Any], name: str | None = None, description: str | None = None) -> None:
    """With no output schema."""
    server.add_tool(run, name, description=description, structured_output=False)


def prompt_messages(messages: list[Json]) -> list[Json]:
    return messages
