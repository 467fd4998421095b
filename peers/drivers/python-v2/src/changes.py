"""The fixtures that announce changes, and the subscriptions that get them."""

from collections import defaultdict
from typing import Any

from mcp import types
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler

from common import sessions
from sdk import Context, Server, add_tool

bus = InMemorySubscriptionBus()

# A handler can only end all of its subscriptions, so each set of watched URIs has its own.
handlers: dict[frozenset[str], ListenHandler] = defaultdict(lambda: ListenHandler(bus))


async def listen(ctx: Any, params: types.SubscriptionsListenRequestParams) -> types.SubscriptionsListenResult:
    return await handlers[frozenset(params.notifications.resource_subscriptions or ())](ctx, params)


async def subscribe(ctx: Any, params: types.SubscribeRequestParams) -> types.EmptyResult:
    sessions.edit(ctx.session).subscribed.add(params.uri)
    return types.EmptyResult()


async def unsubscribe(ctx: Any, params: types.UnsubscribeRequestParams) -> types.EmptyResult:
    sessions.edit(ctx.session).subscribed.discard(params.uri)
    return types.EmptyResult()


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


async def test_trigger_subscription_end(uri: str) -> str:
    """Ends the subscriptions that watch a resource"""
    for watched in [watched for watched in handlers if uri in watched]:
        handlers.pop(watched).close()
    return "Ended."


def add(server: Server) -> None:
    for function in (
        test_trigger_tool_change,
        test_trigger_prompt_change,
        test_trigger_resource_change,
        test_trigger_resource_update,
        test_trigger_subscription_end,
    ):
        add_tool(server, function)
    # MCPServer has no public way to these methods.
    handle = server._lowlevel_server.add_request_handler
    handle("subscriptions/listen", types.SubscriptionsListenRequestParams, listen)
    handle("resources/subscribe", types.SubscribeRequestParams, subscribe)
    handle("resources/unsubscribe", types.UnsubscribeRequestParams, unsubscribe)
