"""What the clients of the SDK 2.x and of FastMCP do alike."""

import asyncio
from typing import Any, TypeVar, cast

from mcp import Client, types
from mcp.client.extension import advertise
from mcp.client.subscriptions import SubscriptionLost
from mcp.types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS
from pydantic import BaseModel

from common import connection
from common.protocol import Json, Unsupported, plain, say
from common.transport import open_streams
from common.v2.oauth import new_auth

AnyClient = TypeVar("AnyClient", bound=Any)

REVISIONS = [*MODERN_PROTOCOL_VERSIONS, *HANDSHAKE_PROTOCOL_VERSIONS]
FEATURES = [
    "mode-auto",
    "mode-legacy",
    "mode-pin",
    "prior-discovery",
    "connect-timeout",
    "http-sse",
    "listen",
    "cancel",
    "held-answers",
    "input-auto",
    "input-manual",
]


def negotiation(settings: Json) -> Json:
    mode, prior = settings.get("mode", "auto"), settings.get("prior")
    return {
        # An earlier discovery is taken only together with a pin.
        "mode": MODERN_PROTOCOL_VERSIONS[-1] if prior and mode == "auto" else mode,
        "prior_discover": types.DiscoverResult.model_validate(prior) if prior else None,
    }


def new_client(owner: connection.Connection[Any]) -> Client:
    """That of the official SDK."""
    settings, auth = owner.settings, new_auth(owner.settings)
    # It takes credentials, and knows that its cache has to mind them, only if it is given a URL.
    is_plain_url = "url" in settings and not settings.get("headers") and settings.get("transport") != "sse"
    extensions = owner.answers.capabilities.get("extensions", {})
    return Client(
        settings["url"] if is_plain_url else open_streams(settings, auth),
        auth=auth if is_plain_url else None,
        read_timeout_seconds=connection.seconds(settings),
        elicitation_capabilities=owner.answers.declared("elicitation", types.ElicitationCapability),
        extensions=[advertise(name, declared) for name, declared in extensions.items()],
        **negotiation(settings),
        **owner.options(),
    )


def describe_server(client: Any) -> Json:
    """Of a client or of its session."""
    return {
        "revision": client.protocol_version,
        "server": plain(client.server_info),
        "capabilities": plain(client.server_capabilities),
    }


async def call_with_input(caller: Any, command: Json, **options: Any) -> BaseModel:
    """The three methods that may need input, on the SDK's client or on a session."""
    method, params = command["method"], command.get("params") or {}
    retry = types.InputResponseRequestParams.model_validate(params)
    options |= {"input_responses": retry.input_responses, "request_state": retry.request_state}
    options["meta"] = params.get("_meta")
    if method == "tools/call":
        limit, on_progress = connection.seconds(command), connection.progress_callback(command)
        result = await caller.call_tool(params["name"], params.get("arguments"), limit, on_progress, **options)
    elif method == "prompts/get":
        result = await caller.get_prompt(params["name"], params.get("arguments"), **options)
    elif method == "resources/read":
        result = await caller.read_resource(params["uri"], **options)
    else:
        raise Unsupported(f"the method {method}")
    return cast(BaseModel, result)


class Connection(connection.Connection[AnyClient]):
    def __init__(self, settings: Json) -> None:
        super().__init__(settings)
        # asyncio keeps only weak references to tasks.
        self.followers: set[asyncio.Task[None]] = set()

    def describe_server(self) -> Json:
        return describe_server(self.client)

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
