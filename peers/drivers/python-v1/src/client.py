"""The client driver: what the SDK 1.x does differently from 2.x."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import timedelta

from mcp import ClientSession, types
from mcp.shared.version import SUPPORTED_PROTOCOL_VERSIONS
from pydantic import BaseModel

import oauth
import tasks_client
from common import answers, connection
from common.connection import completion_arguments, progress_callback, seconds
from common.loop import serve
from common.protocol import Json, Unsupported, plain
from common.transport import open_streams

FEATURES = ["mode-legacy", "http-sse", "connect-timeout", "tasks", *answers.FEATURES, *oauth.FEATURES]


def page(params: Json) -> types.PaginatedRequestParams | None:
    return types.PaginatedRequestParams.model_validate(params) if params else None


def timeout(command: Json) -> timedelta | None:
    limit = seconds(command)
    return None if limit is None else timedelta(seconds=limit)


CALLS: dict[str, Callable[[ClientSession, Json], Awaitable[BaseModel]]] = {
    "ping": lambda session, params: session.send_ping(),
    "tools/list": lambda session, params: session.list_tools(params=page(params)),
    "prompts/list": lambda session, params: session.list_prompts(params=page(params)),
    "prompts/get": lambda session, params: session.get_prompt(params["name"], params.get("arguments")),
    "resources/list": lambda session, params: session.list_resources(params=page(params)),
    "resources/templates/list": lambda session, params: session.list_resource_templates(params=page(params)),
    "resources/read": lambda session, params: session.read_resource(params["uri"]),
    "resources/subscribe": lambda session, params: session.subscribe_resource(params["uri"]),
    "resources/unsubscribe": lambda session, params: session.unsubscribe_resource(params["uri"]),
    "completion/complete": lambda session, params: session.complete(*completion_arguments(params)),
    "logging/setLevel": lambda session, params: session.set_logging_level(params["level"]),
}


class Connection(connection.Connection[ClientSession]):
    handshake: types.InitializeResult

    def options(self) -> Json:
        return {**super().options(), "read_timeout_seconds": timeout(self.settings)}

    @asynccontextmanager
    async def open(self) -> AsyncIterator[ClientSession]:
        if self.settings.get("mode", "legacy") != "legacy":
            raise Unsupported(f"the mode {self.settings['mode']}")
        transport = open_streams(self.settings, oauth.new_auth(self.settings))
        async with transport as streams, ClientSession(*streams, **self.options()) as session:
            self.handshake = await session.initialize()
            yield session

    def describe_server(self) -> Json:
        return {
            "revision": self.handshake.protocolVersion,
            "server": plain(self.handshake.serverInfo),
            "capabilities": plain(self.handshake.capabilities),
        }

    async def call(self, command: Json) -> BaseModel:
        method, params = command["method"], command.get("params") or {}
        if tasks_client.is_about_tasks(command):
            return await tasks_client.call(self.client.experimental, command)
        if method == "tools/call":
            return await self.client.call_tool(
                params["name"],
                params.get("arguments"),
                timeout(command),
                progress_callback(command),
                meta=params.get("_meta"),
            )
        if method not in CALLS:
            raise Unsupported(f"the method {method}")
        return await CALLS[method](self.client, params)

    async def announce_roots(self) -> None:
        await self.client.send_roots_list_changed()


if __name__ == "__main__":
    serve("mcp", Connection, SUPPORTED_PROTOCOL_VERSIONS, FEATURES)
