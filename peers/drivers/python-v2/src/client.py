"""The client driver: what the SDK 2.x does differently from 1.x, and beyond it."""

import asyncio
import warnings
from collections.abc import Awaitable, Callable
from typing import Any

from mcp import Client, MCPDeprecationWarning, types
from mcp.client.extension import advertise
from mcp.client.subscriptions import SubscriptionLost
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS
from pydantic import BaseModel

from common import connection
from common.connection import COMMON_FEATURES, completion_arguments, progress_callback, seconds
from common.loop import serve
from common.protocol import Json, Unsupported, plain, say

FEATURES = [
    "mode-auto",
    "mode-pin",
    "prior-discovery",
    "connect-timeout",
    "listen",
    "cancel",
    "held-answers",
    "input-auto",
    "input-manual",
    "oauth-issuer-binding",
]


def page(params: Json) -> Json:
    return {"cursor": params.get("cursor"), "meta": params.get("_meta")}


CALLS: dict[str, Callable[[Client, Json], Awaitable[BaseModel]]] = {
    "server/discover": lambda client, params: client.session.discover(),
    "ping": lambda client, params: client.send_ping(),
    "tools/list": lambda client, params: client.list_tools(**page(params)),
    "prompts/list": lambda client, params: client.list_prompts(**page(params)),
    "resources/list": lambda client, params: client.list_resources(**page(params)),
    "resources/templates/list": lambda client, params: client.list_resource_templates(**page(params)),
    "resources/subscribe": lambda client, params: client.subscribe_resource(params["uri"]),
    "resources/unsubscribe": lambda client, params: client.unsubscribe_resource(params["uri"]),
    "completion/complete": lambda client, params: client.complete(*completion_arguments(params)),
    "logging/setLevel": lambda client, params: client.set_logging_level(params["level"]),
}


class Connection(connection.Connection[Client]):
    def __init__(self, settings: Json) -> None:
        super().__init__(settings)
        # asyncio keeps only weak references to tasks.
        self.followers: set[asyncio.Task[None]] = set()

    def open(self) -> Client:
        mode, prior = self.settings.get("mode", "auto"), self.settings.get("prior")
        extensions = self.settings.get("capabilities", {}).get("extensions", {})
        return Client(
            self.transport(),
            # The SDK takes an earlier discovery only together with a pin.
            mode=MODERN_PROTOCOL_VERSIONS[-1] if prior and mode == "auto" else mode,
            prior_discover=types.DiscoverResult.model_validate(prior) if prior else None,
            read_timeout_seconds=seconds(self.settings),
            extensions=[advertise(name, settings) for name, settings in extensions.items()],
            **self.options(),
        )

    def describe_server(self) -> Json:
        return {
            "revision": self.client.protocol_version,
            "server": plain(self.client.server_info),
            "capabilities": plain(self.client.server_capabilities),
        }

    async def call(self, command: Json) -> BaseModel:
        method, params = command["method"], command.get("params") or {}
        if method in CALLS:
            return await CALLS[method](self.client, params)
        retry = types.InputResponseRequestParams.model_validate(params)
        options = {
            "input_responses": retry.input_responses,
            "request_state": retry.request_state,
            "meta": params.get("_meta"),
        }
        # The client answers input_required by itself, and its session hands that to the application.
        caller: Any = self.client
        if command.get("manual"):
            caller, options["allow_input_required"] = self.client.session, True
        result: BaseModel
        if method == "tools/call":
            limit, on_progress = seconds(command), progress_callback(command)
            result = await caller.call_tool(params["name"], params.get("arguments"), limit, on_progress, **options)
        elif method == "prompts/get":
            result = await caller.get_prompt(params["name"], params.get("arguments"), **options)
        elif method == "resources/read":
            result = await caller.read_resource(params["uri"], **options)
        else:
            raise Unsupported(f"the method {method}")
        return result

    async def listen(self, command: Json) -> Json:
        wanted = types.SubscriptionFilter.model_validate(command.get("filter", {})).model_dump(exclude_none=True)
        honoured: asyncio.Future[BaseModel] = asyncio.get_running_loop().create_future()

        async def follow() -> None:
            async with self.client.listen(**wanted) as subscription:
                honoured.set_result(subscription.honored)
                # The same notifications reach on_message.
                async for _ in subscription:
                    pass

        def end(task: asyncio.Task[None]) -> None:
            self.followers.discard(task)
            error = task.exception()
            if honoured.done():
                is_lost = isinstance(error, SubscriptionLost) or (error and error is self.failure)
                how = "lost" if is_lost and not self.closing.is_set() else "local" if error else "graceful"
                say({"event": "subscription-end", "id": command["id"], "how": how})
            elif error:
                honoured.set_exception(error)

        follower = asyncio.create_task(self.attend(command, follow))
        follower.add_done_callback(end)
        self.followers.add(follower)
        return {"filter": plain(await honoured)}

    async def announce_roots(self) -> None:
        await self.client.send_roots_list_changed()


if __name__ == "__main__":
    warnings.simplefilter("ignore", MCPDeprecationWarning)
    serve(Connection, [*MODERN_PROTOCOL_VERSIONS, *HANDSHAKE_PROTOCOL_VERSIONS], [*COMMON_FEATURES, *FEATURES])
