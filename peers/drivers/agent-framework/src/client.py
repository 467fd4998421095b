"""The client driver of Agent Framework: its MCP tool classes, which need no model."""

import math
import warnings
from base64 import b64decode
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from functools import wraps
from typing import Any, Literal

from agent_framework import ChatResponseUpdate, Content, MCPStdioTool, MCPStreamableHTTPTool, Message
from mcp import Client, MCPDeprecationWarning, types
from pydantic import BaseModel, RootModel

from common import answers, connection
from common.loop import serve
from common.protocol import Json, Unsupported, plain
from common.transport import create_mcp_http_client
from common.v2 import oauth
from common.v2.connection import REVISIONS, new_client
from stub import StubChatClient

FEATURES = ["mode-auto", "connect-timeout", "watch", "reconnect", "cancel", "held-answers", "input-auto"]

Tool = MCPStdioTool | MCPStreamableHTTPTool


def as_content(block: Json) -> Content:
    if block["type"] == "tool_use":
        return Content.from_function_call(block["id"], block["name"], arguments=block["input"])
    if block["type"] == "text":
        return Content.from_text(block["text"])
    return Content.from_data(b64decode(block["data"]), block["mimeType"])


def as_text(result: BaseModel) -> str:
    """The framework's own parsers would turn a result into what a model reads."""
    return result.model_dump_json(by_alias=True, exclude_unset=True)


class Connection(connection.Connection[Tool]):
    supplied: Client

    def __init__(self, settings: Json) -> None:
        super().__init__(settings)
        self.definitions: dict[str, Json] = {"tools": {}, "prompts": {}}

    def admit(self, definition: types.Tool | types.Prompt) -> Literal["never_require"]:
        """The callback for approvals is where the application sees a definition as it was listed."""
        kind = "tools" if isinstance(definition, types.Tool) else "prompts"
        self.definitions[kind][definition.name] = plain(definition)
        return "never_require"

    def listed(self, kind: str) -> list[Json]:
        """The framework makes a function of each tool and each prompt, and keeps them in one list."""
        functions = [function.additional_properties or {} for function in self.client.functions]
        own = [about for about in functions if about.get("_mcp_is_tool", False) == (kind == "tools")]
        return [self.definitions[kind][about["_mcp_remote_name"]] for about in own]

    def report_refreshes(self, kind: str) -> None:
        """The framework has no callback for a refresh. It calls its own public load_tools and load_prompts."""
        load = getattr(self.client, f"load_{kind}")

        async def load_and_report() -> None:
            await load()
            self.report("catalogue", {"list": kind, "names": [item["name"] for item in self.listed(kind)]})

        # It cancels a refresh in favour of a later one of the same name.
        setattr(self.client, f"load_{kind}", wraps(load)(load_and_report))

    def sampling(self) -> Json:
        """The options with which the framework passes a server's requests for samples to a chat client."""
        approved: list[Json] = []

        async def approve(params: types.CreateMessageRequestParams) -> bool:
            approved.append(plain(await self.answers.give("sampling", params)))
            return True

        async def reply(messages: Sequence[Message]) -> ChatResponseUpdate:
            answer = approved.pop(0)
            blocks = answer["content"] if isinstance(answer["content"], list) else [answer["content"]]
            contents = [as_content(block) for block in blocks]
            return ChatResponseUpdate(role="assistant", contents=contents, model=answer["model"], finish_reason="stop")

        return {"client": StubChatClient(reply), "sampling_approval_callback": approve}

    async def new_tool(self, stack: AsyncExitStack) -> Tool:
        settings, capabilities = self.settings, self.answers.capabilities
        kind = MCPStreamableHTTPTool if "url" in settings else MCPStdioTool
        options: Json = {"parse_tool_results": as_text, "parse_prompt_results": as_text, "approval_mode": self.admit}
        # The client that the framework makes for itself can answer nothing but sampling.
        if capabilities.keys() & {"elicitation", "roots"}:
            self.supplied = await stack.enter_async_context(new_client(self))
            return kind("server", mcp_client=self.supplied, **options)
        if "sampling" in capabilities:
            options |= self.sampling()
        if limit := connection.seconds(settings):
            options["request_timeout"] = math.ceil(limit)
        if "url" not in settings:
            return MCPStdioTool("server", settings["argv"][0], args=settings["argv"][1:], **options)
        if auth := oauth.new_auth(settings):
            options["http_client"] = await stack.enter_async_context(create_mcp_http_client(auth=auth))
        return MCPStreamableHTTPTool("server", settings["url"], static_headers=settings.get("headers"), **options)

    @asynccontextmanager
    async def open(self) -> AsyncIterator[Tool]:
        if self.settings.get("mode", "auto") != "auto":
            raise Unsupported(f"the mode {self.settings['mode']}")
        async with AsyncExitStack() as stack:
            self.client = await self.new_tool(stack)
            if self.settings["command"] == "watch":
                self.report_refreshes("tools")
                self.report_refreshes("prompts")
            async with self.client:
                yield self.client

    def describe_server(self) -> Json:
        """The framework tells the application nothing of it."""
        return {}

    async def reconnect(self, command: Json) -> Json:
        await self.attend(command, lambda: self.client.connect(reset=True))
        return self.describe_server()

    async def call(self, command: Json) -> BaseModel:
        method, params = command["method"], command.get("params") or {}
        for member in ("timeout_ms", "progress", "manual", "task", "cursor"):
            if (command | params).get(member, False) is not False:
                raise Unsupported(f"the member {member}")
        if method in ("tools/list", "prompts/list"):
            kind = method.partition("/")[0]
            await getattr(self.client, f"load_{kind}")()
            return RootModel[Json]({kind: self.listed(kind)})
        arguments: dict[str, Any] = params.get("arguments") or {}
        if reserved := arguments.keys() & {"_meta", "tool_name", "prompt_name"}:
            raise Unsupported(f"an argument named {min(reserved)}")
        if method == "tools/call":
            text = await self.client.call_tool(params["name"], **arguments, _meta=params.get("_meta"))
        elif method == "prompts/get":
            text = await self.client.get_prompt(params["name"], **arguments)
        else:
            raise Unsupported(f"the method {method}")
        return RootModel[Json].model_validate_json(str(text))

    async def announce_roots(self) -> None:
        await self.supplied.send_roots_list_changed()


if __name__ == "__main__":
    warnings.simplefilter("ignore", MCPDeprecationWarning)
    serve("agent-framework-core", Connection, REVISIONS, [*FEATURES, *answers.FEATURES, *oauth.FEATURES])
