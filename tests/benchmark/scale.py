"""mcpspar alone: its throughput, and how its cost grows with the input."""

import http.client
import json
import signal
import statistics
import subprocess
import tempfile
import time
from urllib.parse import urlsplit

from tests.benchmark.measure import cost_of, medians, serving
from tests.live import headers_for, lines, request
from tests.support import MCPSPAR, reference, subject

RESULT = {
    "resultType": "complete",
    "content": [{"type": "text", "text": "plain text"}],
    "_meta": {"io.modelcontextprotocol/serverInfo": {"name": "recorded", "version": "1"}},
}


def growth(label, costs):
    small, large = costs
    print(
        f"  {label:<32} {small.seconds:.2f} s to {large.seconds:.2f} s (x{large.seconds / small.seconds:.1f}), "
        f"{small.megabytes:.0f} MB to {large.megabytes:.0f} MB (x{large.megabytes / small.megabytes:.1f})"
    )


def recording(events):
    """A transcript of calls over stdio, with a message in each event."""
    file = tempfile.NamedTemporaryFile("w", suffix=".jsonl")
    start = {"event": "start", "format": 1, "scenario": "proxy", "role": "both", "transport": "stdio"}
    file.write(lines({"seq": 1, **start}, {"seq": 2, "event": "open", "channel": 1, "transport": "stdio"}))
    for seq in range(3, events + 3):
        call = request("tools/call", seq, name="test_simple_text", arguments={})
        side, message = ("client", call) if seq % 2 else ("server", {"jsonrpc": "2.0", "id": seq - 1, "result": RESULT})
        file.write(lines({"seq": seq, "ms": seq, "event": "data", "channel": 1, "from": side, "text": lines(message)}))
    file.flush()
    return file


def check(_):
    print("Checking a recording, once")
    with recording(100_000) as small, recording(1_000_000) as large:
        costs = [cost_of([MCPSPAR, "check", file.name]) for file in (small, large)]
    growth("100,000 events to 1,000,000", costs)
    print(f"  {1_000_000 / costs[1].seconds:,.0f} messages a second")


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
