"""serve: a scenario's server for any client."""

import json
import signal
import socket

from tests.live import INITIALIZE, INITIALIZED, MODERN, LiveCase, ask, lines, post, request
from tests.support import verdicts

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

    def test_nobody_came(self):
        self.listen("serve", "client/lifecycle/handshake")
        self.assertEqual(self.judged(self.stop(3)), {})

    def test_stdio_keeps_its_output_clean(self):
        text = lines(request("server/discover"), INITIALIZE, INITIALIZED)
        output = self.through(["serve", "client/lifecycle/fallback/method-not-found", "--stdio", "-v"], text, 0)
        self.assertEqual([json.loads(line)["id"] for line in output.splitlines()], [1, 0])
        self.assertEqual(verdicts(self.results())[FALLBACK], "pass")
        self.assertIn("PASSED", self.shown)

    def test_a_process_that_only_saw_the_probe_blames_nobody(self):
        self.through(
            ["serve", "client/lifecycle/fallback/method-not-found", "--stdio"], lines(request("server/discover")), 0
        )
        self.assertEqual(verdicts(self.results())[FALLBACK], "not-exercised")

    def test_without_a_scenario_it_serves_both_eras_and_judges_the_client(self):
        url = self.listen("serve")
        self.assertEqual(ask(url, request("server/discover"))[1]["result"]["supportedVersions"], [MODERN])
        self.assertEqual(ask(url, request("tools/list"), **{"Mcp-Method": "other"})[0], 200)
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
                (["client/lifecycle/fallback"], "names 8 scenarios, and one is served at a time: client/"),
                (["server/lifecycle/discover"], "no scenario for a client matches"),
                (["client/lifecycle/fallback/bare-404", "--stdio"], "served only without --stdio"),
                (["client/lifecycle/fallback/silence"], "served only with --stdio"),
                (["--stdio", "--set", "limit_event=1"], 'unknown setting "limit_event"'),
                (["--port", "1", "--stdio"], "either --port or --stdio"),
            ]:
                with self.subTest(arguments):
                    self.assertIn(cause, self.mcpspar("serve", *arguments, status=2).stderr)
