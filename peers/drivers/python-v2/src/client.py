"""The client driver of the SDK 2.x."""

import warnings
from collections.abc import Awaitable, Callable

from mcp import Client, MCPDeprecationWarning
from pydantic import BaseModel

from common import answers
from common.connection import completion_arguments
from common.loop import serve
from common.protocol import Json
from common.v2 import connection, oauth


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
    def open(self) -> Client:
        return connection.new_client(self)

    async def call(self, command: Json) -> BaseModel:
        if command["method"] in CALLS:
            return await CALLS[command["method"]](self.client, command.get("params") or {})
        # The client answers input_required by itself, and its session hands that to the application.
        if command.get("manual"):
            return await connection.call_with_input(self.client.session, command, allow_input_required=True)
        return await connection.call_with_input(self.client, command)


if __name__ == "__main__":
    warnings.simplefilter("ignore", MCPDeprecationWarning)
    serve("mcp", Connection, connection.REVISIONS, [*connection.FEATURES, *answers.FEATURES, *oauth.FEATURES])
