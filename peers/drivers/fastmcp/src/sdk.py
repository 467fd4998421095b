"""What the shared fixtures need of FastMCP, under the names that they have in the other folders."""

from collections.abc import Callable
from typing import Any

from fastmcp import Context
from fastmcp import FastMCP as Server
from fastmcp.exceptions import NotFoundError as NotFound
from fastmcp.prompts import Message
from mcp import MCPError
from mcp.types import INVALID_PARAMS, PromptMessage

from common.protocol import Json

__all__ = ["REST_OF_PATH", "Context", "NotFound", "Server", "add_tool", "invalid_params", "prompt_messages"]

REST_OF_PATH = "{path*}"


def add_tool(server: Server, run: Callable[..., Any], name: str | None = None, description: str | None = None) -> None:
    """With no output schema."""
    server.tool(run, name=name, description=description, output_schema=None)


def invalid_params(message: str) -> Exception:
    return MCPError(INVALID_PARAMS, message)


def prompt_messages(messages: list[Json]) -> list[Message]:
    return [Message(typed.content, typed.role) for typed in map(PromptMessage.model_validate, messages)]
