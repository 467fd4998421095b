"""The generated parts of the manual."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
GENERATED = re.compile(
    r"(?s)(<!-- What follows is written by scripts/\S+ -->\n).*?(<!-- End of what is written\. -->|\Z)"
)


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [head, ["---"] * len(head), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


def as_text(sentence: str) -> str:
    return re.sub(r"([\\`*_<\[$])", r"\\\1", sentence)


def with_part(page: Path, part: str) -> str:
    """The page, with `part` in place of what was generated before."""
    return GENERATED.sub(lambda old: f"{old[1]}\n{part}{old[2] and chr(10) + old[2]}", page.read_text(), 1)
