"""The fixture tools that make requests of a legacy client."""

import json
from collections.abc import Callable
from typing import Any
from uuid import uuid4

from mcp import types
from mcp.shared.exceptions import UrlElicitationRequiredError
from pydantic import BaseModel

from common.content import FIXED, from_user, text
from common.protocol import Json, plain
from sdk import Context, Server, add_tool

MOST_TURNS = 3
QUESTION = from_user(text("What time is it?"))


def demand(ctx: Context, **capabilities: Json) -> None:
    """The SDK sends whatever a tool asks for, and offers this test for the tool to make first."""
    if not ctx.session.check_client_capability(types.ClientCapabilities.model_validate(capabilities)):
        raise ValueError(f"The client did not declare {json.dumps(capabilities)}")


async def sample(ctx: Context, messages: list[Json], **options: Any) -> Any:
    demand(ctx, sampling={"tools": {}} if "tools" in options else {})
    typed = [types.SamplingMessage.model_validate(message) for message in messages]
    result = await ctx.session.create_message(typed, max_tokens=100, related_request_id=ctx.request_id, **options)
    return plain(result)["content"]


async def test_sampling(prompt: str, ctx: Context) -> str:
    """Asks the client for a sample"""
    return f"The model said: {json.dumps(await sample(ctx, from_user(text(prompt))))}"


def tool_results(content: Json | list[Json]) -> list[Json]:
    """One for each use of a tool in what the model said."""
    return [
        {"type": "tool_result", "toolUseId": block["id"], "content": [text("Noon.")]}
        for block in (content if isinstance(content, list) else [content])
        if block["type"] == "tool_use"
    ]


async def test_sampling_tools(ctx: Context) -> str:
    """Asks the client for samples, and offers a tool"""
    messages = [*QUESTION]
    for _ in range(MOST_TURNS):
        content = await sample(ctx, messages, tools=[types.Tool.model_validate(FIXED["samplingTool"])])
        results = tool_results(content)
        if not results:
            break
        messages += [{"role": "assistant", "content": content}, {"role": "user", "content": results}]
    return f"The model said: {json.dumps(content)}"


class Reply(BaseModel):
    response: str


async def test_elicitation(message: str, ctx: Context) -> str:
    """Asks the user a question"""
    demand(ctx, elicitation={"form": {}})
    answer = await ctx.elicit(message, Reply)
    return f"action={answer.action}, content={answer.data.model_dump_json() if answer.action == 'accept' else {}}"


def showing(params: Json) -> Callable[[Context], Any]:
    """Context.elicit takes only a model, from which the SDK would make another schema."""

    async def show(ctx: Context) -> str:
        demand(ctx, elicitation={"form": {}})
        answer = await ctx.session.elicit_form(params["message"], params["requestedSchema"], ctx.request_id)
        return f"action={answer.action}, content={json.dumps(answer.content or {})}"

    return show


async def test_elicitation_url(ctx: Context) -> str:
    """Sends the user to a web page"""
    demand(ctx, elicitation={"url": {}})
    visit, name = FIXED["visit"], str(uuid4())
    answer = await ctx.session.elicit_url(visit["message"], visit["url"], name, ctx.request_id)
    if answer.action == "accept":
        await ctx.session.send_elicit_complete(name, ctx.request_id)
    return f"action={answer.action}"


async def test_elicitation_url_required(ctx: Context) -> str:
    """Fails until the user has been to a web page"""
    visit = types.ElicitRequestURLParams.model_validate({**FIXED["visit"], "elicitationId": str(uuid4())})
    raise UrlElicitationRequiredError([visit])


async def test_input_required_result_list_roots(ctx: Context) -> str:
    """Asks the client for its roots"""
    demand(ctx, roots={})
    return f"Received {json.dumps(plain(await ctx.session.list_roots()))}"


# The SDK 2.x also answers a modern client with these.
EITHER_ERA = [
    test_sampling_tools,
    test_elicitation_url,
    test_elicitation_url_required,
    test_input_required_result_list_roots,
]


def add(server: Server) -> None:
    for name, params in FIXED["forms"].items():
        add_tool(server, showing(params), name, description="Shows the user a form")
    for function in (test_sampling, test_elicitation):
        add_tool(server, function)
