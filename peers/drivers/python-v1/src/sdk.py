"""What the shared fixtures need of the SDK 1.x, under the names that they have in the other folders."""

from collections.abc import Callable
from typing import Any

from mcp import McpError
from mcp.server.fastmcp import Context
from mcp.server.fastmcp import FastMCP as Server
from mcp.server.fastmcp.tools import Tool
from mcp.types import INVALID_PARAMS, ErrorData

from common.protocol import Json

__all__ = ["Context", "Server", "Tool", "add_tool", "invalid_params", "prompt_messages"]


def add_tool(server: Server, run: Callable[..., Any], name: str | None = None, description: str | None = None) -> None:
    """With no output schema."""
    server.add_tool(run, name, description=description, structured_output=False)


def invalid_params(message: str) -> Exception:
    return McpError(ErrorData(code=INVALID_PARAMS, message=message))


def prompt_messages(messages: list[Json]) -> list[Json]:
    return messages
