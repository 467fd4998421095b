"""Whether runs in a row against the TypeScript SDK give the same verdicts, whatever the load and --jobs.

By itself: python3 -m tests.benchmark.steadiness [--runs N] [--subject S]... [--condition C]... [-- OPTION...]
"""

import argparse
import collections
import contextlib
import json
import os
import shlex
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.support import MCPSPAR, ROOT, URL

SDK = ROOT / "peers" / "drivers" / "typescript-v2"
RUNS = 30
SUBJECTS = {
    "client": ["client", "--", SDK / "client"],
    "http": ["server", "--url", URL, "--start", shlex.quote(str(SDK / "server")) + " --port {port}"],
    "stdio": ["server", "--", SDK / "server", "--stdio"],
}
CONDITIONS = {"default": [], "busy": [], "jobs-1": ["--jobs", "1"], "jobs-16": ["--jobs", "16"]}


@contextlib.contextmanager
def busy_processors():
    with contextlib.ExitStack() as stack:
        for _ in os.sched_getaffinity(0):
            spinner = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(spinner.kill)
        yield


def verdicts_of(results):
    """Every verdict of a run, by what it is about. The exit status and the notices count too."""
    verdicts = {"exit status": str(results["exit_status"])}
    for row in results["requirements"]:
        verdicts[f"{row['id']} ({row['revision']})"] = row["verdict"]
    for row in results["scenarios"]:
        verdicts[f"{row['name']} ({row['revision']}, {row['transport']})"] = row["verdict"]
    verdicts["notices"] = str(len(results["notices"]))
    return verdicts


def judge(subject, options, out):
    role, *naming = SUBJECTS[subject]
    done = subprocess.run([MCPSPAR, role, "--out", out, *options, *naming], capture_output=True, text=True)
    results = json.loads((out / "results.json").read_text()) if done.returncode in (0, 1, 3) else {}
    if not results.get("scenarios"):
        raise SystemExit(f"the {subject} run played nothing, and exited with status {done.returncode}:\n{done.stderr}")
    return results


def count_distinct(runs):
    return len({frozenset(verdicts.items()) for verdicts in runs})


def print_differences(runs_by_condition):
    every = [(condition, verdicts) for condition, runs in runs_by_condition.items() for verdicts in runs]
    for about in sorted({about for _, verdicts in every for about in verdicts}):
        seen = collections.defaultdict(collections.Counter)
        for condition, verdicts in every:
            seen[verdicts.get(about, "absent")][condition] += 1
        if len(seen) > 1:
            print(f"  {about}")
            for verdict, counts in seen.items():
                print(f"    {verdict}: " + ", ".join(f"{count} {condition}" for condition, count in counts.items()))


def measure(subject, conditions, runs, options, keep):
    """Returns how many distinct sets of verdicts there were, over all the conditions."""
    seen = {condition: [] for condition in conditions}
    for condition in conditions:
        seconds = []
        with busy_processors() if condition == "busy" else contextlib.nullcontext():
            for number in range(1, runs + 1):
                with tempfile.TemporaryDirectory() as scratch:
                    out = keep / f"{subject}-{condition}-{number}" if keep else Path(scratch)
                    results = judge(subject, [*CONDITIONS[condition], *options], out)
                seen[condition].append(verdicts_of(results))
                seconds.append(results["duration_ms"] / 1000)
        print(
            f"{subject}, {condition}: {count_distinct(seen[condition])} distinct set(s) of verdicts in {runs} run(s) "
            f"of {len(results['scenarios'])} scenario runs, at a median of {statistics.median(seconds):.1f} s",
            flush=True,
        )
    distinct = count_distinct(verdicts for each in seen.values() for verdicts in each)
    print(f"{subject}, in all: {distinct} distinct set(s)", flush=True)
    print_differences(seen)
    return distinct


def steadiness(runs=RUNS, subjects=SUBJECTS, conditions=CONDITIONS, options=(), keep=None):
    """Returns whether each subject always got the same verdicts."""
    return {measure(subject, conditions, runs, options, keep) for subject in subjects} == {1}


def main():
    parser = argparse.ArgumentParser(prog="python3 -m tests.benchmark.steadiness")
    parser.add_argument("--runs", type=int, default=RUNS, help="for each subject and condition")
    parser.add_argument("--subject", action="append", choices=SUBJECTS, help="by default all")
    parser.add_argument("--condition", action="append", choices=CONDITIONS, help="by default all")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="where to leave the reports of every run")
    parser.add_argument("options", nargs="*", metavar="OPTION", help="for mcpspar, after --")
    given = parser.parse_args()
    if given.runs < 1:
        parser.error("--runs takes 1 or more")
    chosen = given.subject or SUBJECTS, given.condition or CONDITIONS
    sys.exit(0 if steadiness(given.runs, *chosen, given.options, given.keep) else 1)


if __name__ == "__main__":
    main()
