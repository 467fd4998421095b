#!/usr/bin/env python3
"""Judges real SDKs in both roles, and writes the table of docs/sdks.md."""

import argparse
import json
import shlex
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pages import ROOT, table, with_part

OUT = ROOT / "out" / "sdks"
OPTIONS = ["--profile", "all", "--timeout", "10s", "--jobs", "3", "--set", "recovery_within_ms=300"]
LEVELS = ["MUST", "SHOULD", "POLICY"]


def ways(sdk: str, role: str) -> dict[str, list[str]]:
    """The options that name the subject, for each run that it takes."""
    subject = str(ROOT / "peers" / "drivers" / sdk / role)
    if role == "client":
        return {"client": ["--", subject]}
    return {
        "http": ["--url", "http://127.0.0.1:{port}/mcp", "--start", shlex.quote(subject) + " --port {port}"],
        "stdio": ["--", subject, "--stdio"],
    }


def is_judged(folder: Path) -> bool:
    results = folder / "results.json"
    return results.exists() and json.loads(results.read_text()).get("exit_status") in (0, 1)


def judge(given: argparse.Namespace, sdk: str, role: str) -> Any:
    """The results of all its transports, merged."""
    runs = {OUT / f"{sdk}-{name}": way for name, way in ways(sdk, role).items()}
    runs = {folder: way for folder, way in runs.items() if folder.name not in given.without}
    for folder, way in runs.items():
        if given.resume and is_judged(folder):
            continue
        print(f"Judging {folder.name}", flush=True)
        done = subprocess.run([given.program, role, *OPTIONS, "--out", folder, *way], stdout=subprocess.DEVNULL)
        if done.returncode not in (0, 1):
            raise SystemExit(f"the {role} of {sdk} could not be judged; see {folder}")
    merged = subprocess.run([given.program, "report", "--format", "json", *runs], stdout=subprocess.PIPE)
    if merged.returncode not in (0, 1):
        raise SystemExit(f"the results of the {role} of {sdk} do not fit together")
    return json.loads(merged.stdout)


def rows(sdk: str, role: str, results: Any) -> Iterator[list[str]]:
    transports = ", ".join(sorted({run["transport"] for run in results["scenarios"]}))
    for revision in results["subject"]["revisions"]:
        judged = [row for row in results["requirements"] if row["revision"] == revision]
        verdicts = Counter(row["verdict"] for row in judged)
        broken = Counter(row["level"] for row in judged if row["verdict"] in ("fail", "warn"))
        counts = [verdicts["pass"], *(broken[level] for level in LEVELS), verdicts["not-exercised"]]
        yield [f"`{sdk}` {results['subject']['version']}", role, transports, revision, *map(str, counts)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--resume", action="store_true", help="keep the finished runs in out/sdks")
    parser.add_argument("--without", action="append", default=[], metavar="RUN", help="such as python-v1-stdio")
    parser.add_argument("program", help="mcpspar")
    parser.add_argument("sdks", nargs="+", metavar="sdk", help="a folder of peers/drivers")
    given = parser.parse_args()
    roles = ["client", "server"]
    lines = [row for sdk in given.sdks for role in roles for row in rows(sdk, role, judge(given, sdk, role))]
    broken = [f"Broken `{level}`" for level in LEVELS]
    head = ["SDK", "Role", "Transports", "Revision", "Passed", *broken, "Not exercised"]
    page = ROOT / "docs" / "sdks.md"
    page.write_text(with_part(page, table(head, lines)))


if __name__ == "__main__":
    main()
