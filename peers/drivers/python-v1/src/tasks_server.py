"""The fixture tools for the tasks of 2025-11-25, which only the SDK's lowlevel server can run."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

import anyio
from mcp import types
from mcp.server.experimental.task_context import ServerTaskContext
from mcp.server.session import ServerSession
from mcp.shared.experimental.tasks.capabilities import has_task_augmented_sampling

from common.content import form, text
from common.protocol import Json
from sdk import Context, Server

Work = Callable[[Json, ServerTaskContext | None], Awaitable[types.CallToolResult]]


def saying(words: str, is_error: bool = False) -> types.CallToolResult:
    return types.CallToolResult.model_validate({"content": [text(words)], "isError": is_error})


async def compute(arguments: Json, task: ServerTaskContext | None) -> types.CallToolResult:
    """Takes its time"""
    await anyio.sleep(arguments.get("seconds", 0))
    return saying(f"Finished {arguments.get('label', 'work')}")


async def fail(arguments: Json, task: ServerTaskContext | None) -> types.CallToolResult:
    """A task that ends in a tool error"""
    return saying("The job went wrong.", is_error=True)


async def confirm(arguments: Json, task: ServerTaskContext | None) -> types.CallToolResult:
    """A task that waits for one answer, and deletes nothing"""
    assert task
    answer = await task.elicit(**form("confirm"))
    return saying(f"{'Deleted' if answer.action == 'accept' else 'Kept'} {arguments.get('filename')}")


# The SDK turns whatever a tool raises into a result, so there is no protocol_error_job.
TOOLS: dict[str, tuple[types.TaskExecutionMode, Work]] = {
    "slow_compute": ("optional", compute),
    "test_private_task": ("optional", compute),
    "failing_job": ("required", fail),
    "confirm_delete": ("required", confirm),
}


async def test_task_sampling(ctx: Context) -> str:
    """Asks the client for a sample, as a task if it declares that"""
    session: ServerSession = ctx.session
    is_task = session.client_params and has_task_augmented_sampling(session.client_params.capabilities)
    ask = session.experimental.create_message_as_task if is_task else session.create_message
    question = types.SamplingMessage.model_validate({"role": "user", "content": text("Name a colour.")})
    return (await ask([question], max_tokens=16)).model_dump_json()


def add(server: Server) -> None:
    server.add_tool(test_task_sampling, structured_output=False)
    lowlevel = server._mcp_server
    lowlevel.experimental.enable_tasks()
    listed = [
        types.Tool(
            name=name,
            description=work.__doc__,
            inputSchema={"type": "object"},
            execution=types.ToolExecution(taskSupport=mode),
        )
        for name, (mode, work) in TOOLS.items()
    ]

    @lowlevel.list_tools()
    async def list_tools() -> list[types.Tool]:
        return [*await server.list_tools(), *listed]

    @lowlevel.call_tool(validate_input=False)
    async def call_tool(name: str, arguments: Json) -> Any:
        tasks = lowlevel.request_context.experimental
        mode, work = TOOLS.get(name, (None, None))
        tasks.validate_task_mode(mode)
        if work is None:
            return await server.call_tool(name, arguments)
        return await (tasks.run_task(partial(work, arguments)) if tasks.is_task else work(arguments, None))
