"""Commands in, and outcomes out."""

import json
import os
import sys
from collections.abc import Callable, Sequence
from importlib import metadata
from typing import Any

import anyio
import anyio.to_thread

from common.connection import Connection
from common.protocol import Json, Unsupported, describe, say

VERBS = ("request", "listen", "reconnect", "cancel", "roots", "close")


class Driver:
    def __init__(self, new_connection: Callable[[Json], Connection[Any]], watches: bool) -> None:
        self.new_connection = new_connection
        self.watches = watches
        self.connections: dict[str, Connection[Any]] = {}

    async def obey(self, command: Json) -> Json:
        verb, handle = command["command"], command.get("client", "")
        if verb == "connect" or (verb == "watch" and self.watches):
            created = self.connections[handle] = self.new_connection(command)
            return {"result": await created.connect()}
        if verb not in VERBS:
            return {"unsupported": f"the command {verb}"}
        connection = self.connections.pop(handle, None) if verb == "close" else self.connections.get(handle)
        if connection:
            return {"result": await getattr(connection, verb)(command) or {}}
        return {"result": {}} if verb == "close" else {"broken": f"no client is named {handle}"}

    async def conclude(self, command: Json) -> None:
        try:
            outcome = await self.obey(command)
        except Unsupported as why:
            outcome = {"unsupported": str(why)}
        except Exception as error:
            outcome = {"error": describe(error)}
        try:
            say({"id": command["id"], **outcome})
        except (ValueError, RecursionError) as cause:
            say({"id": command["id"], "broken": f"the outcome cannot be written as JSON: {cause}"})

    async def run(self) -> None:
        async with anyio.create_task_group() as commands:
            while line := await anyio.to_thread.run_sync(sys.stdin.buffer.readline):
                commands.start_soon(self.conclude, json.loads(line))
            # Calls that are still under way must not keep the process.
            os._exit(0)


def serve(
    package: str, new_connection: Callable[[Json], Connection[Any]], revisions: Sequence[str], features: Sequence[str]
) -> None:
    """Obeys commands until the input ends, and then ends the process."""
    identity = {"protocol": 1, "name": package, "version": metadata.version(package)}
    say({**identity, "revisions": revisions, "transports": ["http", "stdio"], "features": features})
    anyio.run(Driver(new_connection, "watch" in features).run)
