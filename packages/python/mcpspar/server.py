"""`mcpspar serve` for the length of a test."""

from __future__ import annotations

import atexit
import contextlib
import json
import os
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from pathlib import Path
from types import TracebackType

from .program import ConformanceError, Option, flags_of, program_path, words_of

# A process on stdio gets this long to read what its client sent last, and any gets that long to write its reports.
DRAIN_SECONDS = 1
REPORT_SECONDS = 20


class Server:
    """A server that judges its clients. Use it in a `with` block, or call `finish`."""

    def __init__(self, arguments: list[str], stdio: bool, out: str | None) -> None:
        words = shlex.join([program_path(), "serve", *arguments, "--format=text", *(["--stdio"] if stdio else [])])
        if out:
            os.makedirs(out, exist_ok=True)
        self.folder = Path(tempfile.mkdtemp(prefix="mcpspar-", dir=out)).absolute()
        """Has the reports of each process. It is removed if the traffic passes, unless it is under `out`."""
        self._keeps_folder = bool(out)
        # A client may start the command several times, and from any folder.
        script = f'exec 2>"$0/$$.log"; cd {shlex.quote(os.getcwd())} && exec {words} --out "$0/$$"'
        self._command = ["/bin/sh", "-c", script, str(self.folder)]
        self.is_stopped = False
        self._failure = ""
        self._process = None
        self._url = ""
        if not stdio:
            self._process = subprocess.Popen(
                self._command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, encoding="utf-8"
            )
            atexit.register(self._process.terminate)
            assert self._process.stdout
            line = self._process.stdout.readline()
            if not line.startswith("http://"):
                raise ConformanceError(self.stop())
            self._url = line.strip()

    @property
    def url(self) -> str:
        """The MCP endpoint."""
        if not self._process:
            raise ValueError("a server on stdio has a command, and no URL")
        return self._url

    @property
    def command(self) -> list[str]:
        """The program and the arguments for the client to start."""
        if self._process:
            raise ValueError("a server on HTTP has a URL; pass stdio=True for a command")
        return list(self._command)

    def _running(self) -> list[int]:
        running = []
        for log in self.folder.glob("*.log"):
            with contextlib.suppress(OSError):
                if os.fsencode(self.folder) in Path("/proc", log.stem, "cmdline").read_bytes():
                    running.append(int(log.stem))
        return running

    def _wait(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self._running() and time.monotonic() < deadline:
            time.sleep(0.01)

    def _end_processes(self) -> str:
        """Returns what was left on standard output."""
        if self._process:
            self._process.terminate()
            return self._process.communicate()[0]
        self._wait(DRAIN_SECONDS)
        for pid in self._running():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGTERM)
        self._wait(REPORT_SECONDS)
        return ""

    def stop(self) -> str:
        """Ends the server, and returns the report if the traffic did not pass, or else ""."""
        if not self.is_stopped:
            self.is_stopped = True
            printed = self._end_processes()
            outcomes = {log: outcome_in(log.with_suffix("")) for log in sorted(self.folder.glob("*.log"))}
            if "passed" in outcomes.values() and "failed" not in outcomes.values():
                if not self._keeps_folder:
                    shutil.rmtree(self.folder)
            else:
                told = [log.read_text("utf-8", "replace") for log, outcome in outcomes.items() if outcome != "passed"]
                report = "".join(told) + printed if outcomes else "No client started the server's command.\n"
                what = "the server did not start" if self._process and not self._url else "the traffic did not pass"
                self._failure = f"{what}; the reports are in {self.folder}\n\n{report}"
        return self._failure

    def finish(self) -> None:
        """Ends the server, and raises ConformanceError unless the traffic passed."""
        __tracebackhide__ = True
        if self.stop():
            raise ConformanceError(self._failure)

    def __enter__(self) -> Server:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        __tracebackhide__ = True
        if error is None:
            self.finish()
        else:
            print(self.stop(), end="")


def outcome_in(folder: Path) -> str:
    """A process is "idle" if it had nothing to judge, like one that a client only probed."""
    try:
        results = json.loads((folder / "results.json").read_bytes())
    except FileNotFoundError:
        return "failed"
    kinds = {problem.get("kind") for problem in results["problems"]}
    if results["complete"] and kinds and kinds <= {"empty", "control"}:
        return "idle"
    return "failed" if results["exit_status"] else "passed"


def serve(scenario: str | os.PathLike[str] | None = None, *, stdio: bool = False, **options: Option) -> Server:
    """Starts a scenario or a Lua mock, or with neither a well-behaved server. `options` are those of `serve`."""
    out = options.pop("out", None)
    return Server([*words_of(scenario), *flags_of(options)], stdio, str(out) if out else None)
