"""Finding the program, and writing its command line."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Union

Word = Union[str, int, "os.PathLike[str]"]
Option = Union[Word, bool, None, Sequence[Word]]
"""The value of a command-line option. True gives a flag, a list repeats the option, and False or None leaves it out."""


class ConformanceError(AssertionError):
    """The subject broke a requirement, or could not be judged. The message has the evidence."""


def program_path() -> str:
    """The program that was installed with this package, or the one that $MCPSPAR names."""
    named = os.environ.get("MCPSPAR")
    if named:
        return named
    for folder in Path(__file__).parents:
        if (folder / "bin" / "mcpspar").is_file():
            return str(folder / "bin" / "mcpspar")
    raise FileNotFoundError("bin/mcpspar is not installed with this package; install it again, or set MCPSPAR")


def words_of(value: Option) -> list[str]:
    if value is None or isinstance(value, bool):
        return []
    return [str(value)] if isinstance(value, (str, int, os.PathLike)) else [str(word) for word in value]


def flags_of(options: Mapping[str, Option]) -> list[str]:
    flags = []
    for key, value in options.items():
        flag = "--" + key.replace("_", "-")
        flags += [flag] if value is True else [f"{flag}={word}" for word in words_of(value)]
    return flags
