"""The fixtures that send a legacy client requests, and answer a modern one with input_required."""

import json
from collections.abc import Callable
from typing import Any

from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from common import asking
from common.content import FIXED
from input_fixtures import answers, ask, stateless
from sdk import Context, Server

Handler = Callable[[Context], Any]

visit = stateless({"visit": {"method": "elicitation/create", "params": FIXED["visit"]}})


async def use_tools(ctx: Context) -> Any:
    """Keeps the conversation in the state."""
    messages = json.loads(ctx.request_state) if ctx.request_state else [*asking.QUESTION]
    content = answers(ctx).get("turn", {}).get("content")
    if content is not None:
        results = asking.tool_results(content)
        messages += [{"role": "assistant", "content": content}, {"role": "user", "content": results}]
        if not results or len(messages) > 2 * asking.MOST_TURNS:
            return f"The model said: {json.dumps(content)}"
    params = {"messages": messages, "maxTokens": 100, "tools": [FIXED["samplingTool"]]}
    return ask({"turn": {"method": "sampling/createMessage", "params": params}}, json.dumps(messages))


def by_era(legacy: Handler, modern: Handler) -> Handler:
    async def handle(ctx: Context) -> Any:
        return await (modern if ctx.protocol_version in MODERN_PROTOCOL_VERSIONS else legacy)(ctx)

    return handle


def add(server: Server) -> None:
    """Replaces the legacy tools of the same names."""
    for legacy, modern in (
        (asking.test_elicitation_url, visit),
        (asking.test_elicitation_url_required, visit),
        (asking.test_sampling_tools, use_tools),
    ):
        server.remove_tool(legacy.__name__)
        server.add_tool(by_era(legacy, modern), legacy.__name__, description=legacy.__doc__, structured_output=False)
