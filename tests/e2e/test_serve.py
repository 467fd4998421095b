"""serve: a scenario's server for any client."""

import json
import re
import signal
import socket

from tests.live import INITIALIZE, INITIALIZED, MODERN, Driver, LiveCase, ask, lines, request
from tests.support import reference, verdicts

FALLBACK = "lifecycle:discover:fallback-method-not-found"
ANSWERS = {
    "elicitation/create": {"action": "accept", "content": {"confirmed": True}},
    "sampling/createMessage": {"role": "assistant", "content": {"type": "text", "text": "red"}, "model": "any"},
    "roots/list": {"roots": []},
}


class ByHand(LiveCase):
    def test_a_fallback_twice_over(self):
        url = self.listen("serve", "client/lifecycle/fallback/bare-404")
        for _ in range(2):
            self.assertEqual(ask(url, request("server/discover")), (404, None))
            self.assertEqual(ask(url, INITIALIZE)[1]["result"]["protocolVersion"], "2025-11-25")
            self.assertEqual(ask(url, INITIALIZED)[0], 202)
            self.assertIn("tools", ask(url, {"jsonrpc": "2.0", "id": 2, "method": "tools/list"})[1]["result"])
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
                (["client/lifecycle/fallback"], "names 7 scenarios, and one is served at a time: client/"),
                (["server/lifecycle/discover"], "no scenario for a client matches"),
                (["client/lifecycle/fallback/bare-404", "--stdio"], "served only without --stdio"),
                (["client/lifecycle/fallback/silence"], "served only with --stdio"),
                (["--port", "1", "--stdio"], "either --port or --stdio"),
            ]:
                with self.subTest(arguments):
                    self.assertIn(cause, self.mcpspar("serve", *arguments, status=2).stderr)


class FollowingTheGuide(LiveCase):
    """The reference client does what each served scenario tells it to, and must raise no alarm."""

    def obey(self, driver, url, line):
        if line.startswith("next: connect"):
            mode = "legacy" if "legacy mode" in line or self.is_legacy else MODERN if "pinned" in line else "auto"
            prior = {"prior": json.loads(line.split("result: ")[1])} if "discovery result" in line else {}
            capabilities = {"elicitation": {}, "sampling": {}, "roots": {}}
            return driver.call("connect", url=url, mode=mode, capabilities=capabilities, answers=ANSWERS, **prior)
        method, params = re.fullmatch(r"next: have the client send (\S+) ?(.*)\n", line).groups()
        params = json.loads(params or "{}")
        if method == "subscriptions/listen":
            return driver.call("listen", filter=params["notifications"])
        if "flow" in line:
            return driver.send("request", method=method, params=params)
        return driver.call("request", method=method, params=params)

    def follow(self, name):
        url = self.listen("serve", name, "--profile", "all")
        driver = Driver(self.start(reference("client")))
        for line in self.process.stderr:
            if "scenario is over" in line or (
                line.startswith("next:") and "error" in (self.obey(driver, url, line) or {})
            ):
                break
        driver.process.stdin.close()
        self.process.send_signal(signal.SIGINT)
        self.process.communicate(timeout=60)
        return self.results()

    def test_each_scenario(self):
        unreported = "/http/|/subscriptions/|/network-error/|/prior-|/no-mutual-|/refused-again"
        listed = json.loads(self.mcpspar("list", "scenarios", "--role", "client", "--format", "json").stdout)
        # The two ways of retrying and the three methods differ only in what a driver is told.
        for scenario in (row for row in listed if not re.search("/manual$|retry/(prompts|resources)", row["name"])):
            with self.subTest(scenario["name"]):
                self.is_legacy = MODERN not in scenario["revisions"]
                if "http" in scenario["transports"]:
                    results = self.follow(scenario["name"])
                    expected = "not-exercised" if re.search(unreported, scenario["name"]) else "pass"
                else:
                    self.through(["serve", scenario["name"], "--stdio"], "", 3)
                    results, expected = self.results(), "not-exercised"
                self.assertEqual(self.broken(results), [])
                self.assertEqual(results["scenarios"][0]["verdict"], expected, results["scenarios"][0].get("reason"))
