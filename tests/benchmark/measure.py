"""What a command costs."""

import contextlib
import dataclasses
import os
import socket
import statistics
import subprocess
import tempfile
import time
from pathlib import Path


@dataclasses.dataclass
class Cost:
    seconds: float
    cpu: float
    megabytes: float
    server_cpu: float


def cpu_so_far(process):
    ticks = Path(f"/proc/{process.pid}/stat").read_text().rsplit(")", 1)[1].split()[11:13]
    return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")


def cost_of(command, server=None):
    """The CPU time is that of all the processes that it waits for, and the memory that of the largest."""
    with tempfile.NamedTemporaryFile("r") as usage:
        began, server_began = time.perf_counter(), cpu_so_far(server) if server else 0
        timed = ["time", "--quiet", "--format", "%U %S %M", "--output", usage.name, *map(str, command)]
        done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        seconds = time.perf_counter() - began
        user, system, kilobytes = map(float, usage.read().split())
    if done.returncode not in (0, 1):
        raise SystemExit(f"{command} exited with status {done.returncode}:\n{done.stderr[-2000:]}")
    return Cost(seconds, user + system, kilobytes / 1024, cpu_so_far(server) - server_began if server else 0)


def medians(runs, *commands, server=None, is_warm=False):
    """Runs the commands in turn. Unless their programs have just run, a first round is not counted."""
    rounds = [[cost_of(command, server) for command in commands] for _ in range(runs + (not is_warm))][-runs:]
    return [Cost(*map(statistics.median, zip(*map(dataclasses.astuple, costs)))) for costs in zip(*rounds)]


def summed_memory(command):
    """The most that a command and its children hold at once, with shared pages counted once, in megabytes."""
    most = 0
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with contextlib.suppress(OSError, IndexError):
                children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
                maps = [Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in [process.pid, *children]]
                most = max(most, sum(int(text.split("Pss:")[1].split()[0]) for text in maps))
    return most / 1024


@contextlib.contextmanager
def serving(command):
    """Starts a server whose last argument is its port, and gives its URL and its process."""
    with socket.socket() as finder:
        finder.bind(("127.0.0.1", 0))
        port = finder.getsockname()[1]
    with subprocess.Popen([*map(str, command), str(port)], stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None:
                with contextlib.suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
                    break
                time.sleep(0.02)
            yield f"http://127.0.0.1:{port}/mcp", server
        finally:
            server.terminate()
