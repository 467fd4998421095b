"""The client driver of FastMCP."""

import warnings
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

# Importing it makes every client follow tasks.
import fastmcp_tasks
from fastmcp import Client
from fastmcp.client.transports import ClientTransport, SSETransport, StdioTransport, StreamableHttpTransport
from mcp import MCPDeprecationWarning, types
from mcp.client.extension import advertise
from pydantic import BaseModel

import oauth
from common import answers
from common.connection import completion_arguments, progress_callback, seconds
from common.loop import serve
from common.protocol import Json, Unsupported
from common.v2 import connection

FEATURES = [*connection.FEATURES, *answers.FEATURES, *oauth.FEATURES, "tasks-extension", "tasks-input"]

# The name of each listing's method, and the member and type of its result.
LISTINGS: dict[str, tuple[str, str, type[BaseModel]]] = {
    "tools/list": ("list_tools", "tools", types.ListToolsResult),
    "prompts/list": ("list_prompts", "prompts", types.ListPromptsResult),
    "resources/list": ("list_resources", "resources", types.ListResourcesResult),
    "resources/templates/list": ("list_resource_templates", "resourceTemplates", types.ListResourceTemplatesResult),
}

CALLS: dict[str, Callable[[Client[Any], Json], Awaitable[object]]] = {
    "server/discover": lambda client, params: client.session.discover(),
    "ping": lambda client, params: client.ping(),
    "prompts/get": lambda client, params: client.get_prompt_mcp(
        params["name"], params.get("arguments"), params.get("_meta")
    ),
    "resources/read": lambda client, params: client.read_resource_mcp(params["uri"], params.get("_meta")),
    "resources/subscribe": lambda client, params: client.session.subscribe_resource(params["uri"]),
    "resources/unsubscribe": lambda client, params: client.session.unsubscribe_resource(params["uri"]),
    "completion/complete": lambda client, params: client.complete_mcp(*completion_arguments(params)),
    "logging/setLevel": lambda client, params: client.set_logging_level(params["level"]),
}


def transport(settings: Json) -> ClientTransport:
    if "url" not in settings:
        return StdioTransport(settings["argv"][0], settings["argv"][1:])
    kind = SSETransport if settings.get("transport") == "sse" else StreamableHttpTransport
    return kind(settings["url"], settings.get("headers"), oauth.new_auth(settings))


class Connection(connection.Connection[Client[Any]]):
    def handlers(self) -> Json:
        async def list_roots(context: object) -> Any:
            return (await self.answers.give("roots")).roots

        by_capability = {
            "elicitation": ("elicitation_handler", lambda _, __, params, ___: self.answers.give("elicitation", params)),
            "sampling": ("sampling_handler", lambda _, params, __: self.answers.give("sampling", params)),
            "roots": ("roots", list_roots),
        }
        return dict(handler for kind, handler in by_capability.items() if kind in self.answers.capabilities)

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Client[Any]]:
        extensions = self.answers.capabilities.get("extensions", {})
        client = Client(
            transport(self.settings),
            message_handler=self.on_message,
            init_timeout=seconds(self.settings),
            sampling_capabilities=self.answers.declared("sampling", types.SamplingCapability),
            extensions=[
                advertise(name, declared)
                for name, declared in extensions.items()
                if name != fastmcp_tasks.TasksExtension.identifier
            ],
            **connection.negotiation(self.settings),
            **self.handlers(),
        )
        try:
            async with client:
                yield client
        finally:
            # A stdio server outlives the block.
            await client.close()

    async def list(self, method: str, params: Json) -> BaseModel:
        name, member, result = LISTINGS[method]
        if "cursor" not in params:
            return result.model_validate({member: await getattr(self.client, name)()})
        return result.model_validate(await getattr(self.client, f"{name}_mcp")(cursor=params["cursor"]))

    async def call(self, command: Json) -> BaseModel:
        method, params = command["method"], command.get("params") or {}
        if command.get("manual"):
            return await connection.call_with_input(self.client.session, command, allow_input_required=True)
        if method in LISTINGS:
            return await self.list(method, params)
        if method == "tools/call":
            arguments, on_progress = params.get("arguments", {}), progress_callback(command)
            return await self.client.call_tool_mcp(
                params["name"], arguments, on_progress, seconds(command), params.get("_meta")
            )
        if method not in CALLS:
            raise Unsupported(f"the method {method}")
        result = await CALLS[method](self.client, params)
        return result if isinstance(result, BaseModel) else types.EmptyResult()


if __name__ == "__main__":
    warnings.simplefilter("ignore", MCPDeprecationWarning)
    warnings.filterwarnings("ignore", "Using in-memory token storage")
    serve("fastmcp", Connection, connection.REVISIONS, FEATURES)
