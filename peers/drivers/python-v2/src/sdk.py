"""What the shared code needs of the SDK 2.x, under names that 1.x has here too."""

from importlib import metadata

import httpx2 as httpx
from mcp.server.mcpserver import Context
from mcp.server.mcpserver import MCPServer as Server
from mcp.server.mcpserver.tools import Tool
from mcp.shared.auth import AuthorizationCodeResult as Callback

__all__ = ["Callback", "Context", "Server", "Tool", "callback", "httpx", "version"]


def callback(query: dict[str, str]) -> Callback:
    """What the SDK takes of the authorization server's redirect."""
    return Callback.model_validate(query)


def version() -> str:
    """A source tree on PYTHONPATH has none, and may stand in front of an installed 1.x."""
    installed = (package.version for package in metadata.distributions(name="mcp"))
    return next((version for version in installed if version.startswith("2.")), "2.x")
