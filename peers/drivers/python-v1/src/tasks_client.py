"""The tasks of 2025-11-25, through the SDK's experimental API.

The SDK polls. Choosing to make a task, a task's input, and running tasks for a server are left to
the application, so the driver announces none of those.
"""

from collections.abc import Awaitable, Callable

from mcp import types
from mcp.client.experimental.tasks import ExperimentalClientFeatures as Tasks
from pydantic import BaseModel

from common.protocol import Json, plain, say

CALLS: dict[str, Callable[[Tasks, Json], Awaitable[BaseModel]]] = {
    "tasks/get": lambda tasks, params: tasks.get_task(params["taskId"]),
    "tasks/result": lambda tasks, params: tasks.get_task_result(params["taskId"], types.CallToolResult),
    "tasks/list": lambda tasks, params: tasks.list_tasks(params.get("cursor")),
    "tasks/cancel": lambda tasks, params: tasks.cancel_task(params["taskId"]),
}


def is_about_tasks(command: Json) -> bool:
    return command["method"] in CALLS or bool(command.get("task"))


async def call(tasks: Tasks, command: Json) -> BaseModel:
    params = command.get("params") or {}
    if command["method"] in CALLS:
        return await CALLS[command["method"]](tasks, params)
    created = await tasks.call_tool_as_task(params["name"], params.get("arguments"), meta=params.get("_meta"))
    async for state in tasks.poll_task(created.task.taskId):
        say({"event": "task", "id": command["id"], "task": plain(state)})
    return await tasks.get_task_result(created.task.taskId, types.CallToolResult)
