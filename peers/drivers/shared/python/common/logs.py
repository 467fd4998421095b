"""The fixture tool that logs. The SDKs leave the level that logging/setLevel names to the application."""

from typing import Any, get_args

from mcp.types import LoggingLevel

from sdk import Context

LEVELS = get_args(LoggingLevel)

# The sessions that want no info lines. Holding each one's params of initialize keeps their id unique.
quiet: dict[int, object] = {}


def set_level(session: Any, level: LoggingLevel) -> None:
    if LEVELS.index(level) > LEVELS.index("info"):
        quiet[id(session.client_params)] = session.client_params
    else:
        quiet.pop(id(session.client_params), None)


async def test_tool_with_logging(ctx: Context) -> str:
    """Logs three lines, if logs are wanted"""
    if id(ctx.session.client_params) not in quiet:
        for stage in ("starting", "working", "finishing"):
            await ctx.info(stage)
    return "Done."
