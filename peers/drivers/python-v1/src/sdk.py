"""What the shared code needs of the SDK 1.x, under names that 2.x has here too."""

from importlib import metadata

import httpx
from mcp.server.fastmcp import Context
from mcp.server.fastmcp import FastMCP as Server
from mcp.server.fastmcp.tools import Tool

__all__ = ["Callback", "Context", "Server", "Tool", "callback", "httpx", "version"]

Callback = tuple[str, str | None]


def callback(query: dict[str, str]) -> Callback:
    """What the SDK takes of the authorization server's redirect."""
    return query["code"], query.get("state")


def version() -> str:
    return metadata.version("mcp")
