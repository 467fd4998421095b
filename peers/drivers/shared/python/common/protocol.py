"""The driver protocol's lines. See docs/drivers.md."""

import json
from typing import Any

from pydantic import BaseModel

Json = dict[str, Any]


class Unsupported(Exception):
    """The SDK cannot do what the command asks."""


def say(message: Json) -> None:
    print(json.dumps(message, allow_nan=False), flush=True)


def plain(model: BaseModel | None) -> Any:
    """What the SDK gave the application, without the defaults that it filled in."""
    return None if model is None else model.model_dump(mode="json", by_alias=True, exclude_unset=True)


def describe(error: BaseException) -> Json:
    """What the application would learn from an exception, which a task group or a framework may have wrapped."""
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    name = type(error).__name__
    details = getattr(error, "error", None) or getattr(error.__cause__, "error", None)
    return {"name": name, "message": str(error) or name, **(plain(details) if isinstance(details, BaseModel) else {})}
