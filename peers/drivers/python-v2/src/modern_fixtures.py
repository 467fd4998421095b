"""The fixtures that need what only the SDK 2.x has: mirrored headers, listening and wider URI templates."""

import posixpath
from typing import Annotated, Any

from mcp.server.mcpserver.exceptions import ResourceNotFoundError
from pydantic import WithJsonSchema

from common import sessions
from sdk import Context, Server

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
        raise ResourceNotFoundError(f"There is no file {path}")
    return FILES[resolved]


async def test_trigger_tool_change(ctx: Context) -> str:
    """Announces a change of tools"""
    await ctx.notify_tools_changed()
    return "Announced."


async def test_trigger_prompt_change(ctx: Context) -> str:
    """Announces a change of prompts"""
    await ctx.notify_prompts_changed()
    return "Announced."


async def test_trigger_resource_change(ctx: Context) -> str:
    """Announces a change of resources"""
    await ctx.notify_resources_changed()
    return "Announced."


async def test_trigger_resource_update(ctx: Context, uri: str = "test://watched-resource") -> str:
    """Announces that a resource changed"""
    await ctx.notify_resource_updated(uri)
    if uri in sessions.recall(ctx.session).subscribed:
        await ctx.session.send_resource_updated(uri)
    return "Announced."


def add(server: Server) -> None:
    for function in (
        test_x_mcp_header,
        test_x_mcp_header_types,
        test_trigger_tool_change,
        test_trigger_prompt_change,
        test_trigger_resource_change,
        test_trigger_resource_update,
    ):
        server.add_tool(function, structured_output=False)
    server.resource(f"file://{ROOT}{{+path}}", mime_type="text/plain")(files)
