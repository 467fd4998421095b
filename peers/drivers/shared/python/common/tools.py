"""The fixture tools that ask nothing of the client."""

from collections.abc import Callable
from contextlib import closing
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

import anyio.to_thread
from mcp import types
from pydantic import BaseModel

from common import sessions
from common.content import FIXED
from sdk import Context, Server, add_tool


def giving(value: Any) -> Callable[[], Any]:
    async def give() -> Any:
        return value

    return give


async def test_tool_with_progress(ctx: Context) -> str:
    """Reports progress"""
    for progress in (0, 50, 100):
        await ctx.report_progress(progress, 100)
    return "Done."


async def test_reconnection(ctx: Context) -> str:
    """Closes its stream before its result"""
    await ctx.close_sse_stream()
    return "This came after the stream was resumed."


async def test_tool_with_logging(ctx: Context) -> str:
    """Logs three lines, if logs are wanted"""
    if sessions.recall(ctx.session).level in ("debug", "info"):
        for stage in ("starting", "working", "finishing"):
            await ctx.info(stage)
    return "Done."


class Sum(BaseModel):
    sum: float


async def test_structured_content(a: float, b: float) -> Sum:
    """Adds two numbers"""
    return Sum(sum=a + b)


async def test_resource_link() -> types.ResourceLink:
    """Returns a link"""
    link = {"type": "resource_link", "uri": "test://static-text", "name": "static-text"}
    return types.ResourceLink.model_validate(link)


async def test_upstream_request(url: str) -> str:
    """Fetches a URL on loopback"""
    parts = urlsplit(url)
    if parts.hostname not in ("127.0.0.1", "localhost"):
        raise ValueError("Only loopback is fetched")

    def fetch() -> int:
        with closing(HTTPConnection(str(parts.hostname), parts.port, timeout=10)) as upstream:
            upstream.request("GET", parts.path)
            return upstream.getresponse().status

    return f"HTTP {await anyio.to_thread.run_sync(fetch)}"


def add(server: Server) -> None:
    for name, tool in FIXED["tools"].items():
        result = types.CallToolResult.model_validate(tool["result"])
        add_tool(server, giving(result), name, description=tool["description"])
    for function in (
        test_tool_with_progress,
        test_reconnection,
        test_tool_with_logging,
        test_resource_link,
        test_upstream_request,
    ):
        add_tool(server, function)
    server.tool()(test_structured_content)
    # By default the SDKs list everything on one page.
    for name in ("test_first_page", "test_last_page"):
        add_tool(server, giving(name), name, description="Marks an end of the listing")
