#!/usr/bin/env python3
"""Judges real SDKs in both roles. Writes each one's page in docs/sdks/, and one HTML page of all by requirement."""

import argparse
import json
import shlex
import subprocess
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import sdk_grid
from pages import ROOT, as_text, table, with_part
from sdk_grid import LEVELS, Results, Row

# Relative to ROOT, where mcpspar runs, so that a rerun command holds in any checkout.
DRIVERS = Path("peers/drivers")
BASELINES = Path("tests/interop/baselines")

OUT = ROOT / "out" / "sdks"
# It only shortens the wait for a host that never listens again, so a rerun command does without it.
SHORTCUT = "recovery_within_ms=2000"
OPTIONS = ["--profile", "all", "--timeout", "15s", "--jobs", "3", "--set", SHORTCUT]
ROLES = ["client", "server"]
# The harms for which a page also has a requirement below a MUST.
SERIOUS = ("security", "wrong-data", "outage")

# A server that has no fixtures has its tools called only if they are named.
CALLS = {"agent-framework": ["--call", "agent"]}
# Their servers take --issuer.
PROTECTED = ["agent-framework", "fastmcp", "go", "python-v1", "python-v2", "typescript-v2"]


def runs(sdk: str, role: str) -> dict[Path, list[str]]:
    """The options that name the subject, by the folder of each run that it takes."""
    subject = str(DRIVERS / sdk / role)
    if role == "client":
        return {OUT / f"{sdk}-client": ["--", subject]}
    calls = CALLS.get(sdk, [])
    url, start = [*calls, "--url", "http://127.0.0.1:{port}/mcp"], subject + " --port {port}"
    kinds = {"http": [*url, "--start", start], "stdio": [*calls, "--", subject, "--stdio"]}
    if sdk in PROTECTED:
        only = ["--scenario", "server/auth", "--requirement", "auth"]
        kinds["auth"] = [*url, *only, "--issuer", "0", "--start", start + " --issuer {issuer}"]
    return {OUT / f"{sdk}-{kind}": options for kind, options in kinds.items()}


def baseline(sdk: str, role: str) -> list[str]:
    return ["--baseline", str(BASELINES / f"{sdk}-{role}.yml")]


def is_judged(folder: Path) -> bool:
    """A run may end with status 3 for one scenario that the SDK would not play, and the rest of it still counts."""
    file = folder / "results.json"
    results = json.loads(file.read_text()) if file.exists() else {}
    return bool(results.get("complete")) and any(row["verdict"] == "pass" for row in results["requirements"])


def judge(given: argparse.Namespace, sdk: str) -> None:
    for role in ROLES:
        options = [*OPTIONS, *baseline(sdk, role), *(f"--revision={revision}" for revision in given.revision)]
        options += ["--update-baseline"] * given.update_baselines
        for folder, subject in runs(sdk, role).items():
            if folder.name not in given.without and not (given.resume and is_judged(folder)):
                print(f"Judging {folder.name}", flush=True)
                command = [given.program, role, *options, "--out", folder, *subject]
                done = subprocess.run(command, cwd=ROOT, stdout=subprocess.DEVNULL)
                if done.returncode == 2 or not is_judged(folder):
                    raise SystemExit(f"the {role} of {sdk} could not be judged; see {folder}")


def finished(program: Path, sdk: str) -> dict[str, Results]:
    """The results of each role that has any, with its transports merged, under the baseline as it is now."""
    merged = {}
    for role in ROLES:
        if folders := [folder for folder in runs(sdk, role) if is_judged(folder)]:
            command: list[str | Path] = [program, "gate", *baseline(sdk, role), "--format", "json", *folders]
            if not (gated := subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE).stdout):
                raise SystemExit(f"the results of the {role} of {sdk} do not fit together")
            merged[role] = json.loads(gated)
    return merged


def counts(role: str, results: Results) -> Iterator[list[str]]:
    for revision in sorted({run["revision"] for run in results["scenarios"]}, reverse=True):
        transports = sorted({run["transport"] for run in results["scenarios"] if run["revision"] == revision})
        judged = [row for row in results["requirements"] if row["revision"] == revision]
        verdicts = Counter(row["verdict"] for row in judged)
        broken = Counter(row["level"] for row in judged if row["verdict"] in ("fail", "warn"))
        numbers = [verdicts["pass"], *(broken[level] for level in LEVELS), verdicts["not-exercised"]]
        if verdicts["pass"]:
            yield [role, ", ".join(transports), revision, *map(str, numbers)]


def pasteable(rerun: str) -> str:
    """The command as somebody with an installed mcpspar would type it."""
    command = shlex.join(["mcpspar", *shlex.split(rerun)[1:]])
    return command.replace(f" --set {SHORTCUT}", "").replace(f"{DRIVERS}/", "mcpspar driver ")


def named(row: Row) -> str:
    name = f"[`{row['id']}`]({row['link']})" if "link" in row else f"`{row['id']}`"
    return f"{name} ({row['level']})"


def deviations(results: Results) -> Iterator[str]:
    """An item for each cause of a broken MUST or of other serious harm, at the newest revision that shows it."""
    broken = [row for row in results["requirements"] if row["verdict"] in ("fail", "warn")]
    serious = [row for row in broken if row["level"] == "MUST" or row["harm"] in SERIOUS]
    newest = {row["id"]: row for row in sorted(serious, key=lambda row: row["revision"])}
    by_reason: dict[str, list[Row]] = defaultdict(list)
    for row in sorted(newest.values(), key=lambda row: (LEVELS.index(row["level"]), row["id"])):
        if not (reason := sdk_grid.reason(row, results)):
            raise SystemExit(f"the baseline has no reason for {row['id']}, which this shows: {row['example']['rerun']}")
        by_reason[reason].append(row)
    for reason, rows in by_reason.items():
        names, rerun = ", ".join(map(named, rows)), pasteable(rows[0]["example"]["rerun"])
        yield f"- {names}: {as_text(reason)}\n  ```sh\n  {rerun}\n  ```\n"


def write_page(sdk: str, by_role: dict[str, Results]) -> None:
    head = ["Role", "Transports", "Revision", "Passed", *(f"Broken `{level}`" for level in LEVELS), "Not exercised"]
    lines = [line for role, results in by_role.items() for line in counts(role, results)]
    part = "## Results\n\nEach figure is a number of requirements, from [whole runs](../sdks.md#whole-runs).\n"
    part += "A revision or a transport that is not here was not run, or is not spoken.\n\n"
    part += table(head, lines)
    for role, results in by_role.items():
        part += f"\n## What the {role} breaks\n\n" + ("".join(deviations(results)) or "Nothing serious.\n")
    page = ROOT / "docs" / "sdks" / f"{sdk}.md"
    page.write_text(with_part(page, part))


def main() -> None:
    known = sorted(client.parent.name for client in (ROOT / DRIVERS).glob("*/client"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--resume", action="store_true", help="keep the finished runs in out/sdks")
    parser.add_argument("--without", action="append", default=[], metavar="RUN", help="such as python-v1-stdio")
    parser.add_argument("--revision", action="append", default=[], help="only this one; all by default")
    parser.add_argument("--update-baselines", action="store_true", help="add what is new, and drop what is stale")
    parser.add_argument("program", type=lambda name: Path(name).absolute(), help="the path of mcpspar")
    parser.add_argument("sdks", nargs="*", default=known, metavar="sdk", help=f"all by default: {', '.join(known)}")
    given = parser.parse_args()
    if unknown := set(given.sdks) - set(known):
        parser.error(f"{DRIVERS} has no SDK named {', '.join(sorted(unknown))}")
    for sdk in given.sdks:
        judge(given, sdk)
    by_sdk = {sdk: by_role for sdk in known if (by_role := finished(given.program, sdk))}
    (OUT / "index.html").write_text(sdk_grid.page(by_sdk), encoding="utf-8")
    print(f"Wrote {OUT / 'index.html'}")
    for sdk in given.sdks:
        write_page(sdk, by_sdk[sdk])


if __name__ == "__main__":
    main()
