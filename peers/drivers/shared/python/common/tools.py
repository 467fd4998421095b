"""The fixture tools that both SDKs can have."""

import json
from collections.abc import Callable
from typing import Any

import jsonschema
from mcp import types

from common.content import FIXED, form, text
from common.protocol import Json, plain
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


def demand(ctx: Context, capability: str) -> None:
    """The SDKs send a request whatever the client declared, and offer this check to the application."""
    if not ctx.session.check_client_capability(types.ClientCapabilities.model_validate({capability: {}})):
        raise RuntimeError(f"The client has not declared {capability}")


async def test_sampling(prompt: str, ctx: Context) -> str:
    """Asks the client for a sample"""
    demand(ctx, "sampling")
    messages = [types.SamplingMessage.model_validate({"role": "user", "content": text(prompt)})]
    sample = await ctx.session.create_message(messages, max_tokens=100, related_request_id=ctx.request_id)
    return f"The model said: {json.dumps(plain(sample.content))}"


async def elicit(ctx: Context, params: Json) -> str:
    demand(ctx, "elicitation")
    answer = await ctx.session.elicit_form(params["message"], params["requestedSchema"], ctx.request_id)
    return f"action={answer.action}, content={json.dumps(answer.content or {})}"


async def test_elicitation(message: str, ctx: Context) -> str:
    """Asks the user a question"""
    return await elicit(ctx, {**form("response"), "message": message})


def showing(params: Json) -> Callable[[Context], Any]:
    async def show(ctx: Context) -> str:
        return await elicit(ctx, params)

    return show


def add(server: Server) -> None:
    for name, tool in FIXED["tools"].items():
        result = types.CallToolResult.model_validate(tool["result"])
        server.add_tool(giving(result), name, description=tool["description"], structured_output=False)
    for name, params in FIXED["forms"].items():
        server.add_tool(showing(params), name, description="Shows the user a form", structured_output=False)
    for function in (test_tool_with_progress, test_reconnection, test_sampling, test_elicitation):
        server.add_tool(function, structured_output=False)
