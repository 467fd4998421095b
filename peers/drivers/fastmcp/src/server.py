"""The fixture server, in both eras, over stdio, or Streamable HTTP at /mcp and HTTP+SSE at /sse."""

import json
import warnings

import fastmcp
import jsonschema
from fastmcp.server.auth import JWTVerifier, RemoteAuthProvider
from fastmcp.server.event_store import EventStore
from fastmcp.tools import Tool, ToolResult
from mcp import MCPDeprecationWarning, types
from mcp.types.version import MODERN_PROTOCOL_VERSIONS
from pydantic import AnyHttpUrl

import tasks_server
from common import asking, prompts_resources, slow, tools
from common.content import FIXED
from common.hosting import RECONNECT_AFTER_MS, Endpoint, read_endpoint
from common.protocol import Json
from common.v2 import dual_era_fixtures, input_fixtures, modern_fixtures
from sdk import Context, Server, add_tool


class RichTool(Tool):
    """FastMCP derives a function's schema from its signature, which cannot say all that this one does."""

    async def run(self, arguments: Json) -> ToolResult:
        jsonschema.validate(arguments, self.parameters)
        return ToolResult(json.dumps(arguments))


async def tell_legacy(ctx: Context, notification: types.ServerNotification) -> str:
    """The server's notify methods reach only modern subscriptions."""
    if ctx.session.protocol_version not in MODERN_PROTOCOL_VERSIONS:
        await ctx.send_notification(notification)
    return "Announced."


async def test_trigger_tool_change(ctx: Context) -> str:
    """Announces a change of tools"""
    await ctx.fastmcp.notify_tools_changed()
    return await tell_legacy(ctx, types.ToolListChangedNotification())


async def test_trigger_prompt_change(ctx: Context) -> str:
    """Announces a change of prompts"""
    await ctx.fastmcp.notify_prompts_changed()
    return await tell_legacy(ctx, types.PromptListChangedNotification())


async def test_trigger_resource_change(ctx: Context) -> str:
    """Announces a change of resources"""
    await ctx.fastmcp.notify_resources_changed()
    return await tell_legacy(ctx, types.ResourceListChangedNotification())


async def test_trigger_resource_update(ctx: Context, uri: str = "test://watched-resource") -> str:
    """Announces that a resource changed"""
    await ctx.fastmcp.notify_resource_updated(uri)
    return "Announced."


def protection(endpoint: Endpoint | None) -> RemoteAuthProvider | None:
    if not (endpoint and endpoint.issuer):
        return None
    issuer, audience = endpoint.issuer, f"{endpoint.origin}/mcp"
    verifier = JWTVerifier(jwks_uri=f"{issuer}/jwks", issuer=issuer, audience=audience)
    # A verifier that is given the scopes takes a token without them for an invalid one.
    scopes: Json = {"required_scopes": ["mcp"], "scopes_supported": ["mcp"], "challenge_scopes": ["mcp"]}
    return RemoteAuthProvider(verifier, [AnyHttpUrl(issuer)], endpoint.origin, **scopes)


def build(endpoint: Endpoint | None) -> Server:
    server = Server("fastmcp", version=fastmcp.__version__, auth=protection(endpoint))
    for module in (tools, asking, slow, prompts_resources, input_fixtures, modern_fixtures, dual_era_fixtures):
        module.add(server)
    tasks_server.add(server)
    for function in (
        test_trigger_tool_change,
        test_trigger_prompt_change,
        test_trigger_resource_change,
        test_trigger_resource_update,
    ):
        add_tool(server, function)
    add_tool(server, tools.test_tool_with_logging, "test_logging_tool")
    description = "Has a schema with the keywords of 2020-12"
    server.add_tool(RichTool(name="json_schema_2020_12_tool", description=description, parameters=FIXED["richSchema"]))
    return server


def main() -> None:
    warnings.simplefilter("ignore", MCPDeprecationWarning)
    endpoint = read_endpoint()
    server = build(endpoint)
    if endpoint is None:
        server.run("stdio", show_banner=False)
    else:
        streamable = server.http_app(event_store=EventStore(), retry_interval=RECONNECT_AFTER_MS)
        endpoint.serve(streamable, server.http_app(transport="sse"))


if __name__ == "__main__":
    main()
