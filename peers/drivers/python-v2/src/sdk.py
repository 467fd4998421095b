"""What the shared fixtures need of the SDK 2.x, under the names that they have in the other folders."""

from collections.abc import Callable
from typing import Any

from mcp import MCPError
from mcp.server.mcpserver import Context
from mcp.server.mcpserver import MCPServer as Server
from mcp.server.mcpserver.exceptions import ResourceNotFoundError as NotFound
from mcp.server.mcpserver.tools import Tool
from mcp.types import INVALID_PARAMS

from common.protocol import Json

__all__ = ["REST_OF_PATH", "Context", "NotFound", "Server", "Tool", "add_tool", "invalid_params", "prompt_messages"]

REST_OF_PATH = "{+path}"


def add_tool(server: Server, run: Callable[..., Any], name: str | None = None, description: str | None = None) -> None:
    """With no output schema."""
    server.add_tool(run, name, description=description, structured_output=False)


def invalid_params(message: str) -> Exception:
    return MCPError(INVALID_PARAMS, message)


def prompt_messages(messages: list[Json]) -> list[Json]:
    return messages
