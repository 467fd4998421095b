"""The fixtures that need what only the SDK 2.x has: mirrored headers, wider URI templates and cancelling."""

import posixpath
from contextlib import suppress
from typing import Annotated, Any

from mcp import MCPError, types
from mcp.shared.message import ServerMessageMetadata
from pydantic import WithJsonSchema

from sdk import REST_OF_PATH, Context, NotFound, Server, add_tool

ROOT = "/test-root/"

# One file lies outside the root, for paths to aim at.
FILES = {f"{ROOT}inside.txt": "inside", "/test-outside.txt": "test-canary"}

ZONE = {"type": "string", "x-mcp-header": "Zone"}


async def test_x_mcp_header(
    region: Annotated[str, WithJsonSchema({"type": "string", "x-mcp-header": "Region"})] = "",
) -> str:
    """Has an argument that is mirrored in a header"""
    return f"region={region}"


async def test_x_mcp_header_types(
    count: Annotated[int, WithJsonSchema({"type": "integer", "x-mcp-header": "Count"})] = 0,
    urgent: Annotated[bool, WithJsonSchema({"type": "boolean", "x-mcp-header": "Urgent"})] = False,
    place: Annotated[dict[str, Any], WithJsonSchema({"type": "object", "properties": {"zone": ZONE}})] = {},
) -> str:
    """Has arguments of each kind that is mirrored in a header"""
    return f"count={count}, urgent={urgent}, place={place}"


async def files(path: str) -> str:
    """The files under a root"""
    resolved = posixpath.normpath(ROOT + path)
    if not resolved.startswith(ROOT) or resolved not in FILES:
        raise NotFound(f"There is no file {path}")
    return FILES[resolved]


async def test_withdrawn_ping(ctx: Context) -> str:
    """Pings the client, and cancels the ping at once"""

    async def ignore(progress: float, total: float | None, message: str | None) -> None:
        """Makes the ping carry a progress token."""

    # The SDK cancels a request that times out.
    with suppress(MCPError):
        related = ServerMessageMetadata(related_request_id=ctx.request_id)
        await ctx.session.send_request(types.PingRequest(), types.EmptyResult, 0, related, ignore)
    return "Withdrawn."


def add(server: Server) -> None:
    for function in (test_x_mcp_header, test_x_mcp_header_types, test_withdrawn_ping):
        add_tool(server, function)
    server.resource(f"file://{ROOT}{REST_OF_PATH}", mime_type="text/plain")(files)
