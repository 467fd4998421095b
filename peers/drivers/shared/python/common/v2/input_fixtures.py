"""The fixtures that answer with input_required until they have what they ask for.

The SDK seals each requestState, and ties it to its request.
"""

import json
from collections.abc import Callable
from typing import Any
from uuid import uuid4

import jsonschema
from mcp import MCPError, types
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from common.content import form, from_user, text
from common.protocol import Json, plain
from sdk import Context, Server, add_tool, prompt_messages


def elicit(field: str, kind: str = "string") -> Json:
    return {"method": "elicitation/create", "params": form(field, kind)}


def sample(prompt: str) -> Json:
    return {"method": "sampling/createMessage", "params": {"messages": from_user(text(prompt)), "maxTokens": 100}}


CONFIRM = {"confirm": elicit("ok", "boolean")}
NAME = {"user_name": elicit("name")}
ROOTS = {"client_roots": {"method": "roots/list"}}
ONE_OF_EACH = {**NAME, "greeting": sample("Say hello."), **ROOTS}


def needed(request: Json) -> Json:
    """The capability that it takes to answer."""
    params = request.get("params", {})
    if request["method"] == "elicitation/create":
        return {"elicitation": {params.get("mode", "form"): {}}}
    if request["method"] == "sampling/createMessage":
        return {"sampling": {"tools": {}} if "tools" in params else {}}
    return {"roots": {}}


def can_answer(ctx: Context, request: Json) -> bool:
    return bool(ctx.session.check_client_capability(types.ClientCapabilities.model_validate(needed(request))))


def ask(ctx: Context, requests: Json, state: str | None = None) -> types.InputRequiredResult:
    """The SDK returns whatever a tool asks for, and offers a test for the tool to make first."""
    missing: Json = {}
    for request in requests.values():
        missing |= {} if can_answer(ctx, request) else needed(request)
    # The SDK itself refuses to return this result to a legacy client.
    if missing and ctx.session.protocol_version in MODERN_PROTOCOL_VERSIONS:
        details = {"requiredCapabilities": missing}
        raise MCPError(types.MISSING_REQUIRED_CLIENT_CAPABILITY, "The client lacks a capability", details)
    return types.InputRequiredResult.model_validate({"inputRequests": requests, "requestState": state})


def answers(ctx: Context) -> Json:
    return {key: plain(answer) for key, answer in (ctx.input_responses or {}).items()}


def fits(answer: Json, request: Json) -> bool:
    """The SDK does not keep a form from one round to the next, so it cannot check the answer."""
    schema = request.get("params", {}).get("requestedSchema")
    is_filled = schema and answer.get("action") == "accept"
    return not is_filled or bool(jsonschema.Draft202012Validator(schema).is_valid(answer.get("content")))


def is_answered(ctx: Context, requests: Json) -> bool:
    given = answers(ctx)
    return all(key in given and fits(given[key], request) for key, request in requests.items())


def ask_once(ctx: Context, requests: Json) -> Any:
    return f"Received {json.dumps(answers(ctx))}" if is_answered(ctx, requests) else ask(ctx, requests)


def stateless(requests: Json) -> Callable[[Context], Any]:
    async def handle(ctx: Context) -> Any:
        return ask_once(ctx, requests)

    return handle


def stateful(*rounds: Json) -> Callable[[Context], Any]:
    """Asks for each round in turn, and keeps its place in the state."""

    async def handle(ctx: Context) -> Any:
        place = int(ctx.request_state or 0)
        if ctx.request_state and is_answered(ctx, rounds[place]):
            place += 1
        if place < len(rounds):
            return ask(ctx, rounds[place], str(place))
        return f"state-ok {json.dumps(answers(ctx))}"

    return handle


spent: set[str] = set()


async def confirm_once(ctx: Context) -> Any:
    if ctx.request_state is None or not is_answered(ctx, CONFIRM):
        return ask(ctx, CONFIRM, uuid4().hex)
    if ctx.request_state in spent:
        raise MCPError(types.INVALID_PARAMS, "That state has been used")
    spent.add(ctx.request_state)
    return f"state-ok {json.dumps(answers(ctx))}"


def filled(ctx: Context, key: str, field: str) -> Any:
    return (answers(ctx)[key].get("content") or {}).get(field, "stranger")


async def greet(ctx: Context) -> Any:
    return f"Hello, {filled(ctx, 'user_name', 'name')}!" if is_answered(ctx, NAME) else ask(ctx, NAME)


async def ask_for_what_is_declared(ctx: Context) -> Any:
    return ask_once(ctx, {key: request for key, request in ONE_OF_EACH.items() if can_answer(ctx, request)})


# By the end of the tool's name.
TOOLS = {
    "elicitation": greet,
    "sampling": stateless({"capital_question": sample("Which city is the capital of France?")}),
    "request_state": stateful(CONFIRM),
    "multiple_inputs": stateful(ONE_OF_EACH),
    "multi_round": stateful({"step1": elicit("name")}, {"step2": elicit("color")}),
    "tampered_state": stateful(CONFIRM),
    "single_use": confirm_once,
    "capabilities": ask_for_what_is_declared,
}


async def test_input_required_result_prompt(ctx: Context) -> Any:
    """Asks for input"""
    requests = {"user_context": elicit("context")}
    if not is_answered(ctx, requests):
        return ask(ctx, requests)
    return prompt_messages(from_user(text(f"The context is {filled(ctx, 'user_context', 'context')}")))


def add(server: Server) -> None:
    for suffix, handle in TOOLS.items():
        name = f"test_input_required_result_{suffix}"
        add_tool(server, handle, name, description="Asks for input")
    add_tool(server, stateless({"anything": sample("Say anything.")}), "test_missing_capability", "Needs sampling")
    server.prompt()(test_input_required_result_prompt)
