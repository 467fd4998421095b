"""One run of mcpspar, as a pytest test for each requirement."""

from __future__ import annotations

import json
import subprocess
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from .program import Option, flags_of, program_path, words_of

WHOLE_RUN = "run"

# The options that decide which requirements there are.
LISTING_OPTIONS = ("requirement", "revision", "transport", "include", "scenario", "catalogue", "tools")

Row = dict[str, Any]
"""A requirement's row in results.json."""


@dataclass(frozen=True)
class Run:
    status: int
    report: str
    is_strict: bool
    rows: dict[str, list[Row]]


def list_requirements(role: str, options: Mapping[str, Option]) -> list[str]:
    flags = flags_of({key: options.get(key) for key in LISTING_OPTIONS})
    command = [program_path(), "list", "requirements", "--format=json", f"--role={role}", *flags]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise ValueError(done.stderr.strip())
    return [item["id"] for item in json.loads(done.stdout) if item["status"] == "checked"]


def judge(role: str, options: Mapping[str, Option], scratch: Path) -> Run:
    out = Path(str(options.get("out") or scratch))
    command = options.get("command")
    subject = ["sh", "-c", command] if isinstance(command, str) else words_of(command)
    flags = flags_of({**options, "command": None, "out": out})
    done = subprocess.run(
        [program_path(), role, *flags, *(["--", *subject] if subject else [])],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    path = out / "results.json"
    results = json.loads(path.read_bytes()) if done.returncode != 2 and path.exists() else {}
    rows: dict[str, list[Row]] = {}
    for row in results.get("requirements", []):
        rows.setdefault(row["id"], []).append(row)
    return Run(done.returncode, done.stdout, results.get("strict", False), rows)


def evidence_of(row: Row) -> str:
    example = {**row, **row.get("example", {})}
    keys = "summary reason expected observed circumstances matters cause mend scenario link rerun".split()
    lines = [f"{row['verdict'].upper()}  {row['id']}  ({row['level']}, {row['revision']})"]
    lines += [f"  {key:9} {example[key]}" for key in keys if example.get(key)]
    lines += [f"  #{event['seq']} {event['text']}" for event in example.get("evidence", [])]
    # A subject's text must not steer the terminal, or begin a line.
    return "\n".join("".join(c if c.isprintable() else ascii(c)[1:-1] for c in line) for line in lines)


def conformance_tests(
    role: Literal["server", "client", "gateway"], *, fixture: str | None = None, **options: Option
) -> Callable[..., None]:
    """Returns a test with a case for the whole run, and one for each requirement. Give it a name that begins `test_`.

    `command` is the subject's, and the other options are those of the command `mcpspar ROLE`.
    `fixture` names a fixture whose value is a dict of further options, such as the `url` of a server that it starts.
    """
    import pytest

    runs: list[Run] = []

    @pytest.mark.parametrize("requirement", [WHOLE_RUN, *list_requirements(role, options)])
    def test(requirement: str, request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> None:
        if not runs:
            more = request.getfixturevalue(fixture) if fixture else {}
            runs.append(judge(role, {**options, **more}, tmp_path_factory.mktemp("mcpspar")))
        run = runs[0]
        if requirement == WHOLE_RUN:
            if run.status:
                pytest.fail(f"mcpspar's exit status is {run.status}\n\n{run.report}", pytrace=False)
            return
        rows = run.rows.get(requirement, [])
        blocking = ("fail", "error", "warn") if run.is_strict else ("fail", "error")
        for row in rows:
            if row["verdict"] in blocking and not row.get("waived"):
                pytest.fail(evidence_of(row), pytrace=False)
        for row in rows:
            if row.get("waived"):
                pytest.xfail(f"known from the baseline: {row['example'].get('waiver', '')}")
            if row["verdict"] == "warn":
                warnings.warn(evidence_of(row))
                return
        if run.status not in (0, 1):
            pytest.skip("the run could not be judged in full")
        if not any(row["verdict"] == "pass" for row in rows):
            nearest = max(rows, key=lambda row: row["verdict"] == "not-exercised", default={})
            pytest.skip(f"{nearest.get('verdict', 'not-exercised')}: {nearest.get('reason', 'not in this run')}")

    return test
