"""The fixture tools of the tasks extension. FastMCP runs them in memory, with Docket."""

from datetime import timedelta
from typing import Any

import anyio
from fastmcp.exceptions import ToolError
from fastmcp.utilities.tasks import TaskConfig
from fastmcp_tasks import TasksExtension
from mcp import MCPError, types

from common.protocol import Json
from common.v2.input_fixtures import answers, elicit, is_answered
from sdk import Context, Server, add_tool

POLL_INTERVAL = timedelta(milliseconds=50)


async def slow_compute(seconds: float = 0, label: str = "work") -> str:
    """Takes its time"""
    await anyio.sleep(seconds)
    return f"Finished {label}"


async def failing_job() -> str:
    """A task that ends in a tool error"""
    raise ToolError("The job went wrong.")


async def protocol_error_job() -> str:
    """A task that ends in a JSON-RPC error"""
    raise MCPError(types.INTERNAL_ERROR, "The job broke down")


def once_answered(ctx: Context, requests: Json, words: str) -> Any:
    """A task has no request at hand whose capabilities could be tested."""
    if is_answered(ctx, requests):
        return f"{words}: {answers(ctx)}"
    return types.InputRequiredResult.model_validate({"inputRequests": requests})


async def confirm_delete(filename: str, ctx: Context) -> Any:
    """A task that waits for one answer, and deletes nothing"""
    return once_answered(ctx, {"confirm": elicit("confirm", "boolean")}, f"Deleted {filename}")


async def multi_input(ctx: Context) -> Any:
    """A task that waits for two answers"""
    return once_answered(ctx, {"first": elicit("name"), "second": elicit("color")}, "Received")


async def greet(name: str) -> str:
    """Is never a task"""
    return f"Hello, {name}!"


def add(server: Server) -> None:
    server.add_extension(TasksExtension())
    for optional in (slow_compute, protocol_error_job):
        server.tool(optional, task=TaskConfig("optional", POLL_INTERVAL), output_schema=None)
    for required in (failing_job, confirm_delete, multi_input):
        server.tool(required, task=TaskConfig("required", POLL_INTERVAL), output_schema=None)
    add_tool(server, greet)
