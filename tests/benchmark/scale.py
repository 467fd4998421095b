"""mcpspar alone: its throughput, and how its cost grows with the input."""

import http.client
import json
import os
import signal
import statistics
import subprocess
import tempfile
import time
from urllib.parse import urlsplit

from tests.benchmark.measure import cost_of, medians, serving
from tests.benchmark.recordings import LAYOUTS
from tests.live import headers_for, lines, request
from tests.support import MCPSPAR, reference, subject

MESSAGES = 30_000


def growth(label, costs):
    small, large = costs
    print(
        f"  {label:<32} {small.seconds:.2f} s to {large.seconds:.2f} s (x{large.seconds / small.seconds:.1f}), "
        f"CPU {small.cpu:.2f} s to {large.cpu:.2f} s, "
        f"{small.megabytes:.0f} MB to {large.megabytes:.0f} MB (x{large.megabytes / small.megabytes:.1f})"
    )


def written(pieces):
    file = tempfile.NamedTemporaryFile("w")
    file.writelines(pieces)
    file.flush()
    return file


def check(runs):
    """$MCPSPAR_EARLIER may name another build, which is then measured in turn with this one."""
    programs = [[MCPSPAR, "check"], [MCPSPAR, "check", "--jobs", "1"]]
    programs += [[os.environ["MCPSPAR_EARLIER"], "check"]] if "MCPSPAR_EARLIER" in os.environ else []
    print(f"Checking {MESSAGES:,} messages: how many a second by default, with --jobs 1, and by the earlier build")
    for layout, pieces in LAYOUTS.items():
        with written(pieces(MESSAGES)) as file:
            costs = medians(runs, *([*program, file.name] for program in programs), is_warm=True)
        print(f"  {layout:<24}", *(f"{MESSAGES / cost.seconds:8,.0f} ({cost.cpu:.1f} s CPU)" for cost in costs))
    pieces = LAYOUTS["a transcript on stdio"]
    with written(pieces(MESSAGES)) as small, written(pieces(10 * MESSAGES)) as large:
        growth("ten times as many", [cost_of([MCPSPAR, "check", file.name]) for file in (small, large)])


def gate_cost(count):
    """Of results with that many failures of a project's own IDs, a baseline of them all, and tests of unknown IDs."""
    ids = [f"own:topic:n{number}" for number in range(count)]
    run = [MCPSPAR, "server", "--format", "json", "--scenario", "server/lifecycle/discover", "--", *reference("server")]
    results = json.loads(subprocess.check_output(run))
    played = next(run for run in results["scenarios"] if run.get("findings"))
    for rows in results["requirements"], played["findings"]:
        passed = next(row for row in rows if row["verdict"] == "pass")
        rows += [{**passed, "id": name, "verdict": "fail", "broken": 1} for name in ids]
    cases = (f'<testcase name="[requirement=no-{name}]"/>' for name in ids)
    with (
        written([json.dumps(results)]) as stored,
        written([json.dumps({"expected": ids})]) as baseline,
        written(["<testsuite>", *cases, "</testsuite>"]) as tests,
    ):
        return cost_of([MCPSPAR, "gate", stored.name, "--baseline", baseline.name, "--tests", tests.name])


def gate(_):
    print("Gating stored results, once")
    growth("2,000 unknown IDs to 20,000", [gate_cost(2000), gate_cost(20_000)])


def size(runs):
    print("Judging a large server over stdio")
    for label, sizes in [
        ("1,000 tools to 10,000", [(1000, 10), (10_000, 10)]),
        ("1 MB results to 10 MB", [(1, 10**6), (1, 10**7)]),
    ]:
        run = [MCPSPAR, "server", "--scenario", "server/tools", "--call", "tool_0", "--"]
        growth(label, medians(runs, *([*run, *subject("large_server", *map(str, pair))] for pair in sizes)))


def round_trips(exchange):
    times = []
    for number in range(1, 2001):
        began = time.perf_counter()
        exchange(request("tools/call", number, name="test_simple_text", arguments={}))
        times.append(time.perf_counter() - began)
    return statistics.median(times) * 1000


def over_stdio(command):
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, text=True, bufsize=1, **streams) as process:
        return round_trips(lambda message: (process.stdin.write(lines(message)), process.stdout.readline()))


def over_http(url):
    connection = http.client.HTTPConnection(urlsplit(url).netloc)

    def exchange(message):
        connection.request("POST", "/mcp", json.dumps(message).encode(), headers_for(message))
        connection.getresponse().read()

    return round_trips(exchange)


def proxy(_):
    print("The median of 2,000 round trips, directly and through the proxy")
    times = {"stdio": (over_stdio(reference("server")), over_stdio([MCPSPAR, "proxy", "--", *reference("server")]))}
    with serving(reference("server")) as (url, _):
        command = [MCPSPAR, "proxy", "--url", url]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
            times["http"] = over_http(url), over_http(process.stdout.readline().strip())
            process.send_signal(signal.SIGINT)
            process.communicate()
    for transport, (direct, proxied) in times.items():
        print(f"  {transport:<6} {direct:.2f} ms and {proxied:.2f} ms: it adds {proxied - direct:.2f} ms")
