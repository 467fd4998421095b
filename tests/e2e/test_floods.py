"""Each limit holds wherever a subject's bytes come in, and a side that does not read holds up the other."""

import contextlib
import os
import socket
import threading
from urllib.parse import urlsplit

from tests.live import LiveCase, lines, post, request
from tests.support import MCPSPAR, capped, over_http, subject

MESSAGE, HEAD, NESTING = "limit_message_bytes=300000", "limit_head_bytes=4000", "limit_nesting=1200"
EVENTS, TRAFFIC = "limit_events=2000", "limit_traffic_bytes=3000000"
ON_PIPES = {"endless": MESSAGE, "nesting": NESTING, "flood": EVENTS, "large-flood": TRAFFIC}

# More than the pipes, the sockets and the proxy hold between them.
BACKLOG = 64 << 20


def refusal(setting):
    name, value = setting.split("=")
    return f"limit of {value}, which --set {name}=N changes"


class InRuns(LiveCase):
    def reasons(self, role, misdeeds, *arguments):
        peer = "t:client()" if role == "server" else "t.subject:connect(t:server())"
        cases = "cases = { %s }," % ", ".join(f'["{name}"] = {{ "{name}" }}' for name in misdeeds)
        name = self.scenario(f'check:succeeded({peer}:request("test/" .. case[1]))', fields=cases)
        results = self.judge(role, "--scenario", name, "--timeout", "60s", *arguments, status=3, preexec_fn=capped)
        self.assertEqual({run["verdict"] for run in results["scenarios"]}, {"error"})
        return {run["name"].partition("/")[2]: run["reason"] for run in results["scenarios"]}

    def assert_refused(self, role, settings, *arguments):
        reasons = self.reasons(role, settings, *(f"--set={setting}" for setting in set(settings.values())), *arguments)
        for name, setting in settings.items():
            self.assertIn(refusal(setting), reasons[name], name)

    def test_a_server_on_stdio(self):
        self.assert_refused("server", ON_PIPES, "--", *subject("unruly", "stdio"))

    def test_a_server_on_http(self):
        bodies = dict.fromkeys(["endless", "endless-compressed"], MESSAGE)
        streams = {"endless-event": MESSAGE, "flood": EVENTS, "large-flood": TRAFFIC, "compressed-flood": MESSAGE}
        self.assert_refused("server", {**bodies, **streams, "long-head": HEAD}, *over_http(subject("unruly", "http")))

    def test_a_client_through_the_relay(self):
        self.assert_refused("client", ON_PIPES, "--transport", "stdio", "--", *subject("unruly", "client"))

    def test_a_client_on_http(self):
        heads = dict.fromkeys(["endless-head", "endless-header", "endless-trailers"], HEAD)
        settings = {"tiny-chunks": MESSAGE, "nesting": NESTING, **heads}
        self.assert_refused("client", settings, "--transport", "http", "--", *subject("unruly", "client"))

    def test_a_driver(self):
        self.assert_refused("client", ON_PIPES, "--transport", "http", "--", *subject("unruly", "driver"))

    def test_the_defaults(self):
        reasons = self.reasons("server", ["endless-chunks", "nesting"], *over_http(subject("unruly", "http")))
        self.assertIn(refusal("limit_message_bytes=67108864"), reasons["endless-chunks"])
        self.assertIn(refusal("limit_nesting=1000"), reasons["nesting"])

    def test_a_head_that_libcurl_gives_up_on_is_no_failure(self):
        heads = ["endless-head", "endless-header"]
        for reason in self.reasons("server", heads, *over_http(subject("unruly", "http"))).values():
            self.assertIn("limit_head_bytes", reason)


class Unscripted(LiveCase):
    def unruly_url(self):
        return self.start(subject("unruly", "http", "0")).stdout.readline().strip()

    def assert_ends_with(self, setting):
        self.assertEqual(self.process.wait(60), 3)
        self.assertIn(refusal(setting), self.results()["scenarios"][0]["reason"])

    def test_serve_on_http(self):
        place = urlsplit(self.listen("serve", "--set", HEAD, preexec_fn=capped))
        with socket.create_connection((place.hostname, place.port)) as connection:
            connection.sendall(b"POST /mcp HTTP/1.1\r\nX-Long: " + b"x" * 5000)
            self.assert_ends_with(HEAD)

    def test_serve_on_stdio(self):
        with open("/dev/zero") as endless:
            command = [MCPSPAR, "serve", "--stdio", "--set", MESSAGE, "--out", "out"]
            self.process = self.start(command, stdin=endless, preexec_fn=capped)
        self.assert_ends_with(MESSAGE)

    def test_the_proxy_with_and_without_a_script(self):
        upstream = self.unruly_url()
        for script in ([], ["--inject", self.write("inject.lua", "return function() end")]):
            url = self.listen("proxy", "--url", upstream, "--set", MESSAGE, *script, preexec_fn=capped)
            with contextlib.suppress(Exception), post(url, request("test/endless")) as response:
                self.assertLess(len(response.read(BACKLOG)), BACKLOG)
            self.assert_ends_with(MESSAGE)

    def test_check_and_replay(self):
        self.write("long", lines(request("tools/call", name="x" * 300000)))
        self.assertIn(refusal(MESSAGE), self.mcpspar("check", "--set", MESSAGE, "long", status=3).stdout)
        self.assertIn(refusal(MESSAGE), self.mcpspar("replay", "--set", MESSAGE, "long", "--", "cat", status=2).stderr)
        endless = self.mcpspar("check", "--set", "limit_memory_bytes=50000000", "/dev/zero", preexec_fn=capped)
        self.assertIn(refusal("limit_memory_bytes=50000000"), endless.stderr)

    def assert_held_up(self, write, unit):
        """Writes until nothing more has been taken for a while."""
        written = 0
        with contextlib.suppress(TimeoutError):
            while written < BACKLOG:
                write(unit)
                written += len(unit)
        self.assertLess(written, BACKLOG)

    def test_a_client_that_does_not_read_holds_up_the_server_and_then_gets_it_all(self):
        unit = b":" + b"x" * 65533 + b"\n\n"
        with socket.create_server(("127.0.0.1", 0)) as listener:
            url = self.listen("proxy", "--url", f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", preexec_fn=capped)
            asked = []
            asking = threading.Thread(target=lambda: asked.append(post(url, request("tools/list"))))
            asking.start()
            with listener.accept()[0] as server:
                server.sendall(b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\n\r\n")
                asking.join()
                server.settimeout(0.3)
                self.assert_held_up(server.sendall, unit)
                server.settimeout(60)
                ending = threading.Thread(target=lambda: (server.sendall(b"the end"), server.shutdown(socket.SHUT_WR)))
                ending.start()
                with asked[0] as response:
                    self.assertTrue(response.read().endswith(b"the end"))
                ending.join()

    def test_a_stdio_server_that_does_not_read_holds_up_the_client(self):
        ours, theirs = socket.socketpair()
        with ours, theirs:
            deaf = ["sh", "-c", "echo; exec sleep 60"]
            self.process = self.start([MCPSPAR, "proxy", "--out", "out", "--", *deaf], stdin=theirs)
            self.process.stdout.readline()
            ours.settimeout(0.3)
            self.assert_held_up(ours.sendall, b" " * 65535 + b"\n")
            self.stop(3)

    def test_a_signal_ends_a_proxy_whose_client_does_not_read(self):
        command = [MCPSPAR, "proxy", "--out", "out", "--", "timeout", "60", "yes", " " * 100000]
        self.process = self.start(command, preexec_fn=capped)
        os.read(self.process.stdout.fileno(), 1)
        self.process.terminate()
        self.assertEqual(self.process.wait(60), 3)
        self.assertEqual(self.results()["scenarios"][0]["name"], "proxy")
