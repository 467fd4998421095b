"""The fixtures that send a legacy client requests, and answer a modern one with input_required."""

import json
from collections.abc import Callable
from typing import Any

from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from common import asking
from common.content import FIXED
from common.v2.input_fixtures import ROOTS, answers, ask, stateless
from sdk import Context, Server, add_tool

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
    return ask(ctx, {"turn": {"method": "sampling/createMessage", "params": params}}, json.dumps(messages))


def by_era(legacy: Handler, modern: Handler) -> Handler:
    async def handle(ctx: Context) -> Any:
        return await (modern if ctx.session.protocol_version in MODERN_PROTOCOL_VERSIONS else legacy)(ctx)

    return handle


MODERN: dict[Handler, Handler] = {
    asking.test_sampling_tools: use_tools,
    asking.test_elicitation_url: visit,
    asking.test_elicitation_url_required: visit,
    asking.test_input_required_result_list_roots: stateless(ROOTS),
}


def add(server: Server) -> None:
    for legacy in asking.EITHER_ERA:
        add_tool(server, by_era(legacy, MODERN[legacy]), legacy.__name__, description=legacy.__doc__)
