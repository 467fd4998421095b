"""mcpspar and the official suite in turn, on the TypeScript SDK 2.x."""

import json
import os
import re
import shlex
import subprocess
from pathlib import Path

from tests.benchmark.measure import medians, serving, summed_memory
from tests.support import MCPSPAR, ROOT

REVISION = "2026-07-28"
SDK = ROOT / "peers" / "drivers" / "typescript-v2"
FOLDER = Path(os.environ["OFFICIAL_SUITE"])
SUITE = [FOLDER / "node" / "bin" / "node", FOLDER / "node_modules" / ".bin" / "conformance"]


def count_ours(command):
    asked = [command[0], command[1], "--format", "json", *command[2:]]
    runs = json.loads(subprocess.run(asked, stdout=subprocess.PIPE).stdout)["scenarios"]
    return sum("duration_ms" in run for run in runs)


def count_theirs(command):
    return len(
        re.findall(r"(?m)^\s*[✓✗] \S+: \d+ passed", subprocess.run(command, capture_output=True, text=True).stdout)
    )


def compare(label, unit, ours, theirs):
    print(f"  {label:<22} {ours:9.3f} {unit:<2} against {theirs:9.3f} {unit:<2}  ratio {ours / theirs:.3f}")


def server(runs):
    with serving([SDK / "server", "--port"]) as (url, process):
        commands = [
            [MCPSPAR, "server", "--revision", REVISION, "--url", url],
            [*SUITE, "server", "--requirements", REVISION, "--url", url],
        ]
        print(f"The server run over HTTP: {count_ours(commands[0])} scenario runs against {count_theirs(commands[1])}")
        ours, theirs = medians(runs, *commands, server=process)
        compare("wall time", "s", ours.seconds, theirs.seconds)
        compare("CPU", "s", ours.cpu, theirs.cpu)
        compare("the server's CPU", "s", ours.server_cpu, theirs.server_cpu)
        compare("largest process", "MB", ours.megabytes, theirs.megabytes)
        compare("all processes", "MB", *map(summed_memory, commands))


def client(runs):
    # In this one scenario the official suite would fetch a URL that is not its own, so the driver leaves at once.
    driver = f'test "$MCP_CONFORMANCE_SCENARIO" != auth/basic-cimd && {shlex.quote(str(SDK / "official"))}'
    commands = [
        [MCPSPAR, "client", "--revision", REVISION, "--transport", "http", "--", SDK / "client"],
        [*SUITE, "client", "--requirements", REVISION, "--command", driver],
    ]
    counts = count_ours(commands[0]), count_theirs(commands[1])
    print("The client run over HTTP: %d scenario runs against %d" % counts, flush=True)
    # The SDK never gives an outcome in three scenarios, each of which costs a timeout.
    impatient = [*commands[0][:2], "--timeout", "1s", *commands[0][2:]]
    ours, theirs, hasty = medians(runs, *commands, impatient, is_warm=True)
    compare("wall time", "s", ours.seconds, theirs.seconds)
    compare("wall time a scenario", "s", ours.seconds / counts[0], theirs.seconds / counts[1])
    compare("that with --timeout 1s", "s", hasty.seconds / counts[0], theirs.seconds / counts[1])


def listing(runs):
    print("Listing the scenarios")
    ours, theirs = medians(runs, [MCPSPAR, "list", "scenarios"], [*SUITE, "list"])
    compare("wall time", "s", ours.seconds, theirs.seconds)
