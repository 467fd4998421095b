"""For the commands that stay up: a running mcpspar, and clients to point at it."""

import http.client
import json
import signal
import subprocess
import threading
from urllib.parse import urlsplit

from tests.support import MCPSPAR, Case

MODERN = "2026-07-28"
NEWEST = ["--revision", MODERN, "--revision", "2025-11-25"]
META = {
    "io.modelcontextprotocol/protocolVersion": MODERN,
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": {"name": "by-hand", "version": "3"},
}
INITIALIZE = {
    "jsonrpc": "2.0",
    "id": 0,
    "method": "initialize",
    "params": {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "by-hand", "version": "3"}},
}
INITIALIZED = {"jsonrpc": "2.0", "method": "notifications/initialized"}


def request(method, number=1, **params):
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": {**params, "_meta": META}}


def lines(*messages):
    return "".join(json.dumps(message) + "\n" for message in messages)


def headers_for(message):
    headers = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
    params = message.get("params", {})
    if "_meta" in params:
        headers.update({"MCP-Protocol-Version": MODERN, "Mcp-Method": message["method"]})
        headers.update({"Mcp-Name": params["name"]} if "name" in params else {})
    elif message.get("method") != "initialize":
        headers["MCP-Protocol-Version"] = INITIALIZE["params"]["protocolVersion"]
    return headers


def post(url, message, **headers):
    """Returns the response, with its body still to be read."""
    place = urlsplit(url)
    connection = http.client.HTTPConnection(place.hostname, place.port, timeout=60)
    connection.request("POST", place.path, json.dumps(message), {**headers_for(message), **headers})
    response = connection.getresponse()
    # The response keeps the socket open for as long as it is.
    if connection.sock:
        connection.sock.close()
    return response


def ask(url, message, **headers):
    with post(url, message, **headers) as response:
        return response.status, json.loads(response.read() or "null")


class LiveCase(Case):
    def start(self, command, **options):
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        process = subprocess.Popen(list(map(str, command)), cwd=self.folder, text=True, **streams)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        # Whatever waits on its output then fails, where it would hang.
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()
        self.addCleanup(watchdog.cancel)
        return process

    def listen(self, *arguments, **options):
        """Starts mcpspar, and returns the URL that it prints."""
        self.process = self.start([MCPSPAR, *arguments, "--out", "out"], **options)
        url = self.process.stdout.readline().strip()
        self.assertTrue(url, "" if url else self.process.stderr.read())
        return url

    def stop(self, status, number=signal.SIGINT):
        self.process.send_signal(number)
        self.report, self.shown = self.process.communicate(timeout=60)
        self.assertEqual(self.process.returncode, status, self.report + self.shown)
        return self.results()

    def through(self, arguments, text, status):
        """Runs mcpspar with the text as its standard input, from a file."""
        (self.folder / "input").write_text(text, newline="")
        with (self.folder / "input").open() as source:
            command = [MCPSPAR, arguments[0], "--out", "out", *map(str, arguments[1:])]
            done = subprocess.run(command, cwd=self.folder, stdin=source, capture_output=True, timeout=60)
        self.shown = done.stderr.decode()
        self.assertEqual(done.returncode, status, self.shown)
        return done.stdout.decode()

    def judged(self, results):
        rows = results["requirements"]
        return {(row["role"], row["id"], row["revision"]): row["verdict"] for row in rows if "example" in row}

    def broken(self, results):
        return sorted({key[:2] for key, verdict in self.judged(results).items() if verdict != "pass"})

    def assert_check_agrees(self, results, *arguments):
        done = self.mcpspar("check", "--format", "json", *arguments, "out/transcripts", status=results["exit_status"])
        self.assertEqual(self.judged(json.loads(done.stdout)), self.judged(results))

    def assert_check_repeats(self, live, *arguments):
        """Of a run of scenarios, each one's verdict and findings are the same too."""
        # A run has rows only for the revisions that it was narrowed to, though its traffic may stray beyond them.
        chosen = {row["revision"] for row in live["requirements"]}

        def summary(run):
            findings = [finding for finding in run.get("findings", []) if finding["revision"] in chosen]
            return run["name"], run["revision"], run["transport"], run["verdict"], json.dumps(findings)

        done = self.mcpspar("check", "--format", "json", *arguments, "out/transcripts", status=live["exit_status"])
        again = json.loads(done.stdout)
        self.assertEqual({key: said for key, said in self.judged(again).items() if key[2] in chosen}, self.judged(live))
        recorded = [run for run in live["scenarios"] if "transcript" in run]
        self.assertEqual(set(map(summary, again["scenarios"])) ^ set(map(summary, recorded)), set())
        self.assertEqual(len(again["scenarios"]), len(recorded))


class Driver:
    """A client, worked through the driver protocol."""

    def __init__(self, process):
        self.process, self.last_id, self.events = process, 0, []
        process.stdout.readline()

    def send(self, command, **members):
        self.last_id += 1
        self.process.stdin.write(lines({"id": self.last_id, "command": command, "client": "c", **members}))
        self.process.stdin.flush()

    def read(self):
        return json.loads(self.process.stdout.readline())

    def call(self, command, **members):
        self.send(command, **members)
        while "event" in (said := self.read()) or said["id"] != self.last_id:
            self.events.append(said)
        return said

    def event(self, kind):
        while not (found := [said for said in self.events if said.get("event") == kind]):
            self.events.append(self.read())
        return found[0]
