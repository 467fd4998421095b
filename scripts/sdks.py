#!/usr/bin/env python3
"""Judges real SDKs in both roles, and writes the table of docs/sdks.md: scripts/sdks.py PROGRAM SDK..."""

import json
import shlex
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pages import ROOT, table, with_part

OUT = ROOT / "out" / "sdks"
VERDICTS = ["pass", "fail", "warn", "not-exercised"]


def judge(program: str, sdk: str, role: str) -> Any:
    """The results of all its transports, merged."""
    subject = str(ROOT / "peers" / "drivers" / sdk / role)
    over_http = ["--url", "http://127.0.0.1:{port}/mcp", "--start", shlex.quote(subject) + " --port {port}"]
    ways = [["--", subject]] if role == "client" else [over_http, ["--", subject, "--stdio"]]
    folders = [OUT / f"{sdk}-{role}-{number}" for number, _ in enumerate(ways)]
    for folder, way in zip(folders, ways):
        done = subprocess.run([program, role, "--name", sdk, "--out", folder, *way], stdout=subprocess.DEVNULL)
        if done.returncode not in (0, 1):
            raise SystemExit(f"the {role} of {sdk} could not be judged; see {folder}")
    return json.loads(subprocess.run([program, "report", "--format", "json", *folders], stdout=subprocess.PIPE).stdout)


def rows(sdk: str, role: str, results: Any) -> Iterator[list[str]]:
    for revision in results["subject"]["revisions"]:
        counts = Counter(row["verdict"] for row in results["requirements"] if row["revision"] == revision)
        yield [f"`{sdk}` {results['subject']['version']}", role, revision, *(str(counts[name]) for name in VERDICTS)]


def main(program: str, *sdks: str) -> None:
    lines = [row for sdk in sdks for role in ("client", "server") for row in rows(sdk, role, judge(program, sdk, role))]
    page = ROOT / "docs" / "sdks.md"
    page.write_text(with_part(page, table(["SDK", "Role", "Revision", *VERDICTS], lines)))


if __name__ == "__main__":
    if len(sys.argv) < 3:
        raise SystemExit(__doc__)
    main(*sys.argv[1:])
