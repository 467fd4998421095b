"""serve: a scenario's server for any client."""

import json
import signal
import socket
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

from tests.live import INITIALIZE, INITIALIZED, MODERN, NEWEST, LiveCase, ask, headers_for, lines, post, request
from tests.support import MCPSPAR, verdicts

FALLBACK = "lifecycle:discover:fallback-method-not-found"


class ByHand(LiveCase):
    def test_a_fallback_twice_over(self):
        url = self.listen("serve", "client/lifecycle/fallback/bare-404")
        for _ in range(2):
            self.assertEqual(ask(url, request("server/discover")), (404, None))
            with post(url, INITIALIZE) as response:
                self.assertEqual(json.load(response)["result"]["protocolVersion"], "2025-11-25")
                session = {"Mcp-Session-Id": response.getheader("Mcp-Session-Id")}
            self.assertEqual(ask(url, INITIALIZED, **session)[0], 202)
            listing = {"jsonrpc": "2.0", "id": 2, "method": "tools/list"}
            self.assertIn("tools", ask(url, listing, **session)[1]["result"])
        results = self.stop(0, signal.SIGTERM)
        self.assertEqual(next(row["met"] for row in results["requirements"] if row["id"] == FALLBACK), 2)
        self.assertEqual((results["subject"]["name"], results["scenarios"][0]["verdict"]), ("by-hand", "pass"))
        self.assertRegex(
            self.shown, rf"(?s)next: connect a client.*-> initialize.*next: .* tools/list.*pass  {FALLBACK}"
        )
        self.assert_check_agrees(results)

    def test_a_wrong_retry_is_told_at_once_and_the_scenario_starts_again(self):
        url = self.listen("serve", "client/mrtr/retry/tools-call/state-only/auto")
        for state in ("first", "changed"):
            self.assertEqual(
                ask(url, request("tools/call", 1, name="test_simple_text"))[1]["result"]["requestState"], "first"
            )
            ask(url, request("tools/call", 2, name="test_simple_text", requestState=state))
        while "FAIL  mrtr:retry:echoes-state" not in (line := self.process.stderr.readline()):
            self.assertTrue(line)
        self.assertEqual(self.broken(self.stop(1)), [("client", "mrtr:retry:echoes-state")])

    def test_a_client_that_gives_the_handshake_up_has_agreed_to_no_version(self):
        for completes, verdict in [(False, "not-exercised"), (True, "warn")]:
            url = self.listen("serve", "client/sessions/lifetime", "--revision", "2025-06-18")
            with post(url, INITIALIZE) as response:
                headers = {"Mcp-Session-Id": response.getheader("Mcp-Session-Id")}
            if completes:
                ask(url, INITIALIZED, **headers, **{"MCP-Protocol-Version": "2025-06-18"})
            urlopen(Request(url, headers={**headers, "MCP-Protocol-Version": "2025-11-25"}, method="DELETE")).close()
            found = verdicts(self.stop(3), "2025-06-18")
            self.assertEqual(found["session:version-header:as-agreed"], verdict)

    def test_nobody_came(self):
        self.listen("serve", "client/lifecycle/handshake")
        self.assertEqual(self.judged(self.stop(3)), {})

    def test_a_scenario_that_was_not_played_is_no_pass(self):
        text = lines(request("server/discover"), request("tools/list", 2))
        for scenario, cause in [
            ("client/mrtr/retry/tools-call/state-only/auto", "never reached the server"),
            ("client/tools/meta", "the session ended before the client had done it"),
            ("client/lifecycle/legacy-mode", "needs --profile"),
        ]:
            self.through(["serve", scenario, "--stdio"], text, 3)
            self.assertRegex(self.results()["problems"][0]["message"], f"{scenario}, .*{cause}")
            self.assert_check_agrees(self.results())

    def test_a_scenario_that_only_the_rules_judge_passes_once_it_is_played(self):
        call = request("tools/call", 3, name="test_simple_text", arguments={})
        text = lines(request("server/discover"), request("tools/list", 2), call)
        self.through(["serve", "client/tools/meta", "--stdio"], text, 0)
        self.assertEqual(self.results()["scenarios"][0]["verdict"], "pass")

    def test_processes_that_share_a_folder_are_one_run(self):
        faulty, sound = request("tools/list"), request("tools/list")
        faulty["params"]["_meta"] = {**faulty["params"]["_meta"], "progressToken": 1.5}
        served = []
        for message in (faulty, sound):
            served.append(self.start([MCPSPAR, "serve", "--stdio", "--out", "out"]))
            served[-1].stdin.write(lines(message))
            served[-1].stdin.flush()
            served[-1].stdout.readline()
        for process, status in zip(served, (1, 0)):
            process.communicate()
            self.assertEqual(process.returncode, status)
        results = self.results()
        self.assertIn(("client", "progress:token:type"), self.broken(results))
        self.assertEqual((results["exit_status"], len(results["scenarios"])), (1, 2))
        for run in results["scenarios"]:
            self.assertTrue((self.folder / "out" / run["transcript"]).exists())
        self.through(["serve", "--stdio"], lines(sound), 0)
        self.assertEqual(len(self.results()["scenarios"]), 1)

    def test_stdio_keeps_its_output_clean(self):
        text = lines(request("server/discover"), INITIALIZE, INITIALIZED)
        output = self.through(["serve", "client/lifecycle/fallback/method-not-found", "--stdio", "-v"], text, 0)
        self.assertEqual([json.loads(line)["id"] for line in output.splitlines()], [1, 0])
        self.assertEqual(verdicts(self.results())[FALLBACK], "pass")
        self.assertIn("PASSED", self.shown)

    def test_a_process_that_only_saw_the_probe_blames_nobody(self):
        self.through(
            ["serve", "client/lifecycle/fallback/method-not-found", "--stdio"], lines(request("server/discover")), 3
        )
        self.assertEqual(self.broken(self.results()), [])
        self.assertEqual(verdicts(self.results())[FALLBACK], "not-exercised")

    def test_without_a_scenario_it_serves_both_eras_and_judges_the_client(self):
        url = self.listen("serve")
        self.assertEqual(ask(url, request("server/discover"))[1]["result"]["supportedVersions"], [MODERN])
        self.assertEqual(ask(url, request("tools/list"), **{"Mcp-Method": "other"})[0], 400)
        self.assertIn("serverInfo", ask(url, INITIALIZE)[1]["result"])
        self.assertEqual(self.broken(self.stop(1)), [("client", "http:headers:mirror-body")])

    def test_a_mistake_in_a_mock_ends_it_with_the_line(self):
        mock = 'return scenario { run = function(t)\n t:server():on("*", function() error("oops") end)\nend }'
        self.through(["serve", self.write("mock.lua", mock), "--stdio"], lines(request("tools/list")), 3)
        self.assertIn("mock.lua:2: oops", self.shown)

    def test_mistakes_are_named(self):
        with socket.socket() as taken:
            taken.bind(("127.0.0.1", 0))
            taken.listen()
            for arguments, cause in [
                (["--port", taken.getsockname()[1]], "address already in use"),
                (["client/lifecycle/fallback"], "names 9 scenarios, and one is served at a time: client/"),
                (["server/lifecycle/discover"], "no scenario for a client matches"),
                (["client/lifecycle/fallback/bare-404", "--stdio"], "served only without --stdio"),
                (["client/lifecycle/fallback/silence"], "served only with --stdio"),
                (["--stdio", "--set", "limit_event=1"], 'unknown setting "limit_event"'),
                (["--port", "1", "--stdio"], "either --port or --stdio"),
            ]:
                with self.subTest(arguments):
                    self.assertIn(cause, self.mcpspar("serve", *arguments, status=2).stderr)


class AsAServer(LiveCase):
    PAGE = "http://localhost:5173"

    def exchange(self, url, start, headers, body=""):
        """Returns the status, the headers and the bytes that follow them until the connection ends."""
        place = urlsplit(url)
        fields = {"Host": place.netloc, "Content-Length": len(body), **headers}
        head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
        with socket.create_connection((place.hostname, place.port), timeout=60) as connection:
            connection.sendall(f"{start}\r\n{head}\r\n{body}".encode())
            head, _, rest = connection.makefile("rb").read().decode().partition("\r\n\r\n")
        first, *fields = head.lower().split("\r\n")
        return int(first.split()[1]), dict(field.split(": ", 1) for field in fields), rest

    def preflight(self, url, origin):
        asking = {"Access-Control-Request-Method": "POST", "Access-Control-Request-Headers": "mcp-param-zone"}
        return self.exchange(url, "OPTIONS /mcp HTTP/1.1", {"Connection": "close", "Origin": origin, **asking})

    def test_it_passes_the_server_scenarios(self):
        served = ["--url", "http://127.0.0.1:{port}/mcp", "--start", f"{MCPSPAR} serve --port {{port}}"]
        chosen = ["--scenario", "server/lifecycle", "--scenario", "server/jsonrpc/malformed", "--out", "out"]
        for subject in (served, ["--", MCPSPAR, "serve", "--stdio"]):
            self.mcpspar("server", *NEWEST, *chosen, *subject, status=0)
            self.assertEqual(self.broken(self.results()), [])

    def test_a_malformed_request_does_not_end_it(self):
        url = self.listen("serve")
        with post(url, INITIALIZE) as response:
            session = {"Mcp-Session-Id": response.getheader("Mcp-Session-Id")}
        ask(url, INITIALIZED, **session)
        self.assertEqual(ask(url, {"jsonrpc": "1.0", "id": 1, "method": "ping"}, **session)[0], 400)
        self.assertEqual(ask(url, {"jsonrpc": "2.0", "id": 2, "method": "ping"}, **session)[0], 200)
        self.assert_check_agrees(self.stop(1))

    def test_a_page_on_loopback_can_use_it(self):
        url = self.listen("serve")
        status, headers, _ = self.preflight(url, self.PAGE)
        self.assertEqual((status, headers["access-control-allow-origin"]), (204, self.PAGE))
        self.assertEqual(headers["access-control-allow-headers"], "mcp-param-zone")
        self.assertIn("delete", headers["access-control-allow-methods"])
        with post(url, INITIALIZE, Origin=self.PAGE) as response:
            self.assertEqual(response.getheader("Access-Control-Allow-Origin"), self.PAGE)
            self.assertIn("Mcp-Session-Id", response.getheader("Access-Control-Expose-Headers"))
        self.assertEqual(self.preflight(url, self.PAGE)[0], 204)
        self.assertEqual(self.broken(self.stop(0)), [])

    def test_a_page_elsewhere_cannot(self):
        url = self.listen("serve")
        for origin in ("https://pages.test", "http://localhost.pages.test", "null"):
            status, headers, _ = self.preflight(url, origin)
            self.assertEqual((status, "access-control-allow-origin" in headers), (403, False))

    def test_a_page_can_read_a_challenge(self):
        url = self.listen("serve", "client/auth/code-flow")
        self.assertEqual(self.preflight(url, self.PAGE)[0], 204)
        with post(url, request("server/discover"), Origin=self.PAGE) as response:
            self.assertEqual(response.status, 401)
            self.assertIn("WWW-Authenticate", response.getheader("Access-Control-Expose-Headers"))

    def test_head_gets_no_body(self):
        url = self.listen("serve", "client/auth/code-flow")
        got, headed = (
            self.exchange(url, f"{verb} /.well-known/oauth-protected-resource/mcp HTTP/1.1", {"Connection": "close"})
            for verb in ("GET", "HEAD")
        )
        self.assertEqual(headed, (200, got[1], ""))
        self.assertEqual(int(got[1]["content-length"]), len(got[2]))

    def test_a_connection_that_is_to_close_is_said_to_here_and_through_the_proxy(self):
        served, call = self.start([MCPSPAR, "serve"]).stdout.readline().strip(), request("tools/list")
        for url in (served, self.listen("proxy", "--url", served)):
            asked = {**headers_for(call), "Connection": "close"}
            _, headers, _ = self.exchange(url, "POST /mcp HTTP/1.1", asked, json.dumps(call))
            self.assertEqual(headers["connection"], "close")

    def test_http_1_0_gets_no_chunks_here_or_through_the_proxy(self):
        served = self.start([MCPSPAR, "serve"]).stdout.readline().strip()
        call = request("tools/call", name="test_tool_with_progress")
        call["params"]["_meta"] = {**call["params"]["_meta"], "progressToken": 1}
        for url in (served, self.listen("proxy", "--url", served)):
            _, headers, body = self.exchange(url, "POST /mcp HTTP/1.0", headers_for(call), json.dumps(call))
            self.assertEqual((headers["content-type"], "transfer-encoding" in headers), ("text/event-stream", False))
            self.assertRegex(body, r"\A(event: message\ndata: .*\n\n){2,}\Z")
