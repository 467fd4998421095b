"""One SDK client, and each command as a call on its public API, as far as that is the same in all the SDKs.

Nothing here retries, falls back or touches the wire: what mcpspar sees is the SDK's own doing.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from typing import Any, Generic, TypeVar

import anyio
from mcp import types
from pydantic import BaseModel

from common.answers import Answers
from common.protocol import Json, Unsupported, describe, plain, say

Client = TypeVar("Client")
Result = TypeVar("Result")

# Enough for the SDKs to end a stdio server that ignores the end of its input.
FAREWELL_SECONDS = 3


def seconds(command: Json) -> float | None:
    return command["timeout_ms"] / 1000 if "timeout_ms" in command else None


def progress_callback(command: Json) -> Callable[..., Any] | None:
    async def report(progress: float, total: float | None, message: str | None) -> None:
        params = {"progress": progress, "total": total, "message": message}
        given = {key: value for key, value in params.items() if value is not None}
        say({"event": "progress", "id": command["id"], "params": given})

    return report if command.get("progress") else None


def completion_arguments(params: Json) -> tuple[Any, Json, Json | None]:
    """Those of the SDKs' `complete`."""
    ref = types.CompleteRequestParams.model_validate(params).ref
    return ref, params["argument"], params.get("context", {}).get("arguments")


class Connection(ABC, Generic[Client]):
    """A client lives in an `async with` block, which one task must both enter and leave: its keeper.

    When the SDK fails in the background, it cancels that block and raises from it. So the calls under
    way are cancelled too, and end in that exception, as they would inside the block.
    """

    client: Client

    def __init__(self, settings: Json) -> None:
        self.settings = settings
        self.answers = Answers(settings, self.report)
        self.calls: dict[int, anyio.CancelScope] = {}
        self.failure: Exception | None = None
        self.connected = anyio.Event()
        self.closing = anyio.Event()
        self.life = anyio.CancelScope()
        self.keeper = asyncio.create_task(self.keep())

    @abstractmethod
    def open(self) -> AbstractAsyncContextManager[Client]:
        """Gives the client once it is connected."""

    @abstractmethod
    def describe_server(self) -> Json:
        """The result of `connect`."""

    @abstractmethod
    async def call(self, command: Json) -> BaseModel:
        """Makes the call that a `request` stands for."""

    @abstractmethod
    async def announce_roots(self) -> None:
        """Tells the SDK that the roots changed."""

    def report(self, event: str, members: Json) -> None:
        say({"event": event, "client": self.settings["client"], **members})

    def options(self) -> Json:
        """Those that the official SDK's clients take."""
        identity = types.Implementation(name="mcpspar-driver", version="1")
        return {"client_info": identity, "message_handler": self.on_message, **self.answers.callbacks()}

    async def on_message(self, message: object) -> None:
        if isinstance(message, Exception):
            self.report("error", {"message": describe(message)["message"]})
        elif isinstance(message, BaseModel):
            self.report("notification", plain(message))

    async def keep(self) -> None:
        try:
            with self.life:
                async with self.open() as self.client:
                    self.connected.set()
                    await self.closing.wait()
        except Exception as error:
            self.failure = error
            if self.connected.is_set() and not self.calls:
                await self.on_message(error)
        finally:
            self.failure = self.failure or ConnectionError("The client was closed")
            for call in self.calls.values():
                call.cancel()

    async def attend(self, command: Json, work: Callable[[], Awaitable[Result]]) -> Result:
        """Does the work of a command, until that is cancelled or the client ends."""
        if not self.failure:
            with anyio.CancelScope() as self.calls[command["id"]]:
                try:
                    return await work()
                finally:
                    del self.calls[command["id"]]
        raise self.failure or InterruptedError("The call was cancelled")

    async def connect(self) -> Json:
        await self.attend(self.settings, self.connected.wait)
        return self.describe_server()

    async def request(self, command: Json) -> Any:
        if command["method"] != "tools/call" and ("timeout_ms" in command or command.get("progress")):
            raise Unsupported("a timeout or progress for anything but tools/call")
        return plain(await self.attend(command, lambda: self.call(command)))

    async def listen(self, command: Json) -> Json:
        raise Unsupported("the command listen")

    async def reconnect(self, command: Json) -> Json:
        raise Unsupported("the command reconnect")

    async def cancel(self, command: Json) -> None:
        if call := self.calls.get(command["target"]):
            call.cancel()

    async def roots(self, command: Json) -> None:
        self.answers.canned["roots/list"] = {"roots": command["roots"]}
        await self.attend(command, self.announce_roots)

    async def close(self, command: Json) -> None:
        self.life.deadline = anyio.current_time() + (FAREWELL_SECONDS if self.connected.is_set() else 0)
        self.closing.set()
        await self.keeper
