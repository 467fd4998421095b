"""The fixture tools that show whether a cancellation stops the work."""

import anyio

from sdk import Context, Server, add_tool

LONGEST_RUN_SECONDS = 30

# The state of each run, in whichever session.
runs: dict[str, str] = {}


async def test_slow_tool(key: str, ctx: Context) -> str:
    """Runs until it is cancelled"""
    runs[key] = "running"
    try:
        await ctx.report_progress(0)
        await anyio.sleep(LONGEST_RUN_SECONDS)
    except anyio.get_cancelled_exc_class():
        runs[key] = "stopped"
        raise
    runs[key] = "finished"
    return runs[key]


async def test_slow_tool_state(key: str) -> str:
    """Tells how a run of test_slow_tool is doing"""
    return runs.get(key, "unknown")


def add(server: Server) -> None:
    for function in (test_slow_tool, test_slow_tool_state):
        add_tool(server, function)
