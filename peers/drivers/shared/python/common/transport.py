"""The official SDK's transports, which 1.x and 2.x open alike."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from mcp import StdioServerParameters, stdio_client
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared._httpx_utils import create_mcp_http_client

from common.protocol import Json

__all__ = ["create_mcp_http_client", "open_streams"]


@asynccontextmanager
async def open_streams(settings: Json, auth: Any) -> AsyncIterator[Any]:
    """Gives the SDK's streams for reading and writing."""
    url, headers = settings.get("url"), settings.get("headers")
    if url is None:
        command, *args = settings["argv"]
        async with stdio_client(StdioServerParameters(command=command, args=args)) as streams:
            yield streams
    elif settings.get("transport") == "sse":
        async with sse_client(url, headers, auth=auth) as streams:
            yield streams
    else:
        # This is the client that the SDK makes when it is given none, so redirects and timeouts are its own.
        async with create_mcp_http_client(headers, auth=auth) as http:
            async with streamable_http_client(url, http_client=http) as opened:
                yield opened[:2]
