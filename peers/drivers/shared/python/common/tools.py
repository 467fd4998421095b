"""The fixture tools that ask nothing of the client."""

import json
from collections.abc import Callable
from typing import Any

import jsonschema
from mcp import types
from pydantic import BaseModel

from common import sessions
from common.content import FIXED, text
from common.protocol import Json
from sdk import Context, Server, Tool


def giving(value: Any) -> Callable[[], Any]:
    async def give() -> Any:
        return value

    return give


class RichTool(Tool):
    """The SDKs derive a schema from a signature, which cannot say all that this one does."""

    async def run(self, arguments: Json, *context: Any, **options: Any) -> Any:
        jsonschema.validate(arguments, self.parameters)
        return types.CallToolResult.model_validate({"content": [text(json.dumps(arguments))]})


def rich_tool() -> Tool:
    description = "Has a schema with the keywords of 2020-12"
    tool = RichTool.from_function(giving(None), "json_schema_2020_12_tool", description=description)
    tool.parameters = FIXED["richSchema"]
    return tool


async def test_tool_with_progress(ctx: Context) -> str:
    """Reports progress"""
    for progress in (0, 50, 100):
        await ctx.report_progress(progress, 100)
    return "Done."


async def test_reconnection(ctx: Context) -> str:
    """Closes its stream before its result"""
    await ctx.close_sse_stream()
    return "This came after the stream was resumed."


async def test_tool_with_logging(ctx: Context) -> str:
    """Logs three lines, if logs are wanted"""
    if sessions.recall(ctx.session).level in ("debug", "info"):
        for stage in ("starting", "working", "finishing"):
            await ctx.info(stage)
    return "Done."


class Sum(BaseModel):
    sum: float


async def test_structured_content(a: float, b: float) -> Sum:
    """Adds two numbers"""
    return Sum(sum=a + b)


async def test_resource_link() -> types.ResourceLink:
    """Returns a link"""
    link = {"type": "resource_link", "uri": "test://static-text", "name": "static-text"}
    return types.ResourceLink.model_validate(link)


def add(server: Server) -> None:
    for name, tool in FIXED["tools"].items():
        result = types.CallToolResult.model_validate(tool["result"])
        server.add_tool(giving(result), name, description=tool["description"], structured_output=False)
    for function in (test_tool_with_progress, test_reconnection, test_tool_with_logging, test_resource_link):
        server.add_tool(function, structured_output=False)
    server.add_tool(test_structured_content)
    # The SDKs list everything on one page.
    for name in ("test_first_page", "test_last_page"):
        server.add_tool(giving(name), name, description="Marks an end of the listing", structured_output=False)
