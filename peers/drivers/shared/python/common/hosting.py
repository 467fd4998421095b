"""What a fixture server needs around its SDK: a command line, a listener and an event store."""

import argparse
import logging
import socket
import sys
from dataclasses import dataclass
from uuid import uuid4

from mcp.server.streamable_http import EventCallback, EventMessage, EventStore
from mcp.types import JSONRPCMessage
from starlette.applications import Starlette

RECONNECT_AFTER_MS = 100


class MemoryEventStore(EventStore):
    """Events for a client that resumes a stream.

    The SDKs give all sessions one store, and name a stream after its request, so two sessions' streams can
    have one name. A stream's priming event, which has no message, therefore begins a new list.
    """

    def __init__(self) -> None:
        self.latest: dict[str, list[EventMessage]] = {}
        self.places: dict[str, tuple[str, list[EventMessage], int]] = {}

    async def store_event(self, stream_id: str, message: JSONRPCMessage | None) -> str:
        event_id = uuid4().hex
        if message is None:
            self.latest[stream_id] = []
        events = self.latest.setdefault(stream_id, [])
        if message is not None:
            events.append(EventMessage(message, event_id))
        self.places[event_id] = (stream_id, events, len(events))
        return event_id

    async def replay_events_after(self, last_event_id: str, send_callback: EventCallback) -> str | None:
        if last_event_id not in self.places:
            return None
        stream_id, events, sent = self.places[last_event_id]
        while sent < len(events):
            await send_callback(events[sent])
            sent += 1
        return stream_id


def log_plainly() -> None:
    """Unless logging is set up before it, the SDK draws each traceback with rich, which takes seconds."""
    logging.basicConfig(level=logging.WARNING)


@dataclass
class Endpoint:
    listener: socket.socket
    issuer: str | None

    @property
    def origin(self) -> str:
        return f"http://127.0.0.1:{self.listener.getsockname()[1]}"

    def serve(self, streamable: Starlette, sse: Starlette | None = None) -> None:
        """Serves both of the SDK's applications on one port."""
        import uvicorn

        streamable.router.routes.extend(sse.routes if sse else [])
        print(f"listening at {self.origin}/mcp", file=sys.stderr, flush=True)
        config = uvicorn.Config(streamable, log_level="warning", timeout_graceful_shutdown=0)
        uvicorn.Server(config).run([self.listener])


def read_endpoint() -> Endpoint | None:
    """None means stdio. Ends the process if the command line is wrong."""
    parser = argparse.ArgumentParser(prog="server")
    transport = parser.add_mutually_exclusive_group(required=True)
    transport.add_argument("--stdio", action="store_true")
    transport.add_argument("--port", type=int, metavar="N", help="on 127.0.0.1; 0 for any")
    parser.add_argument("--issuer", metavar="URL", help="take only its JWTs with the scope mcp; keys are at URL/jwks")
    given = parser.parse_args()
    if given.stdio:
        return parser.error("--issuer needs --port") if given.issuer else None
    try:
        listener = socket.create_server(("127.0.0.1", given.port))
    except (OSError, OverflowError) as error:
        parser.error(f"cannot listen on port {given.port}: {error}")
    # Accepted connections inherit this, and asyncio does not set it for a socket that it did not make.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return Endpoint(listener, given.issuer)
