"""replay: one side of a recording against a live subject, and --emit."""

import json
import os
import subprocess

from tests.live import INITIALIZE, INITIALIZED, META, MODERN, LiveCase, ask, lines, request
from tests.support import over_http, reference, subject

STATEFUL = "test_input_required_result_request_state"
CAPABLE = {**META, "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}}}


class Replay(LiveCase):
    def record(self, role, scenario, transport):
        revision = "2025-11-25" if scenario.endswith(("/handshake", "/legacy-mode")) else MODERN
        peer = over_http(reference(role)) if (role, transport) == ("server", "http") else ["--", *reference(role)]
        chosen = ["--profile", "all", "--scenario", scenario, "--revision", revision, "--transport", transport]
        results = self.judge(role, *chosen, *peer, status=0)
        return f"out/{results['scenarios'][0]['transcript']}", peer

    def test_a_recording_replays_on_the_subject_that_made_it(self):
        for role, scenario, transport in [
            ("server", "server/lifecycle/handshake", "http"),
            ("server", "server/lifecycle/missing-envelope/no-meta", "stdio"),
            ("server", "server/lifecycle/unsupported-version/opening", "http"),
            ("server", "server/http/routing-mismatch/no-name", "http"),
            ("server", "server/subscriptions/abort", "stdio"),
            ("server", "server/subscriptions/abort", "http"),
            ("server", "server/mrtr/input-round/tool-with-state", "stdio"),
            ("client", "client/lifecycle/fallback/bare-404", "http"),
            ("client", "client/lifecycle/legacy-mode", "stdio"),
            ("client", "client/mrtr/opaque-state/unicode/auto", "http"),
            ("client", "client/mrtr/retry/tools-call/every-input/auto", "stdio"),
            ("client", "client/subscriptions/graceful-close/after-a-change", "stdio"),
            ("client", "client/subscriptions/lost/no-final-chunk", "http"),
        ]:
            with self.subTest(scenario, transport=transport):
                recording, peer = self.record(role, scenario, transport)
                done = self.mcpspar("replay", recording, "--role", role, "--format", "json", *peer, status=0)
                runs = json.loads(done.stdout)["scenarios"]
                self.assertEqual({(run["name"], run["verdict"]) for run in runs}, {(recording, "pass")})

    def test_an_older_revision_is_replayed_as_itself(self):
        peer = ["--", *reference("server")]
        recorded = self.judge("server", "--scenario", "server/ping", "--revision", "2025-03-26", *peer, status=0)
        done = self.mcpspar("replay", f"out/{recorded['scenarios'][0]['transcript']}", "--format", "json", *peer)
        runs = json.loads(done.stdout)["scenarios"]
        self.assertEqual([(run["revision"], run["verdict"]) for run in runs], [("2025-03-26", "pass")])

    def test_where_a_server_diverges_and_the_rerun(self):
        recording, _ = self.record("server", "server/lifecycle/discover", "stdio")
        scratch = {**os.environ, "TMPDIR": str(self.folder / "out")}
        done = self.mcpspar("replay", recording, "--", *reference("server", "lists no versions"), status=1, env=scratch)
        self.assertRegex(done.stdout, r'expected +/result/supportedVersions \["2026-07-28"\]')
        self.assertRegex(done.stdout, "observed +/result/supportedVersions absent")
        self.assertEqual(list((self.folder / "out").glob("mcpspar-*")), [])
        again = subprocess.run(
            done.stdout.split("rerun ")[1].splitlines()[0], shell=True, cwd=self.folder, capture_output=True
        )
        self.assertEqual(again.returncode, 1, again.stderr)

    def test_where_a_client_diverges(self):
        recording, _ = self.record("client", "client/mrtr/opaque-state/base64/auto", "http")
        done = self.mcpspar(
            "replay", recording, "--role", "client", "--", *reference("client", "URL-decodes the state"), status=1
        )
        self.assertIn('observed  /params/requestState "a b/c=="', done.stdout)

    def test_ids_and_state_are_mapped_and_the_emitted_file_runs(self):
        first = {**request("tools/call", "a", name=STATEFUL), "params": {"name": STATEFUL, "_meta": CAPABLE}}
        # No form has such values, and the replay has to repeat that mistake of the client's.
        odd = {"action": "accept", "content": {"end": '"]] os.exit(9) --\n\u0000', "é": [None, 1.0, [], {}]}}
        answers = {"confirm": {"action": "accept", "content": {"ok": True}}, "odd": odd}
        retry = {
            **first,
            "id": "b",
            "params": {**first["params"], "requestState": "expired", "inputResponses": answers},
        }
        self.write(
            "bug.jsonl",
            lines(
                first,
                {"jsonrpc": "2.0", "id": "a", "result": {"resultType": "input_required", "requestState": "expired"}},
                retry,
                {"jsonrpc": "2.0", "id": "b", "result": {"resultType": "complete"}},
            ),
        )
        self.assertEqual(self.mcpspar("replay", "bug.jsonl", "--emit", "My bug.lua", status=0).stdout, "")
        self.assertLess(len((self.folder / "My bug.lua").read_text().splitlines()), 40)
        results = self.judge("server", "--scenario", "My bug.lua", "--", *reference("server"), status=0)
        self.assertEqual(self.judged(results)["server", "replay:my-bug:matches", "2026-07-28"], "pass")
        sent = [
            json.loads(event["text"])
            for event in self.transcript(results["scenarios"][0])
            if event.get("from") == "client"
        ]
        self.assertEqual(sent[1]["params"]["inputResponses"], answers)
        self.assertIn("exists", self.mcpspar("replay", "bug.jsonl", "--emit", "My bug.lua", status=2).stderr)

    def test_the_servers_side_for_any_client(self):
        recording, _ = self.record("client", "client/lifecycle/fallback/bare-404", "http")
        url = self.listen("replay", recording, "--port", "0")
        self.assertEqual(ask(url, request("server/discover"))[0], 404)
        self.assertEqual(ask(url, INITIALIZE)[1]["id"], 0)
        ask(url, INITIALIZED)
        ask(url, {"jsonrpc": "2.0", "id": 5, "method": "tools/list"})
        self.assertEqual(self.stop(0)["scenarios"][0]["verdict"], "pass")

    def test_a_rerun_takes_its_headers_from_the_environment(self):
        name = self.scenario('check:equal(t:client():request("test/echo").result.headers, {})')
        server = over_http(subject("echo_server", '"echo"'))
        rerun = self.judge("server", "--scenario", name, "--header", "X-Key: it's s3cret", *server, status=1)[
            "scenarios"
        ][0]["rerun"]
        self.assertNotIn("s3cret", rerun)
        for environment, cause in [({}, "HEADER_X_KEY"), ({"HEADER_X_KEY": "it's"}, "X-Key: [redacted:")]:
            done = subprocess.run(
                rerun, shell=True, cwd=self.folder, env={**os.environ, **environment}, capture_output=True, text=True
            )
            self.assertIn(cause, done.stdout + done.stderr)

    def test_mistakes_are_named(self):
        self.write("answers.jsonl", lines({"jsonrpc": "2.0", "id": 1, "result": {}}))
        for arguments, cause in [
            ([], "replay takes one recording"),
            (["answers.jsonl"], "name a subject"),
            (["answers.jsonl", "--emit", "x.txt"], "ends in .lua"),
            (["answers.jsonl", "--stdio", "--", "x"], "go with no other subject"),
            (["answers.jsonl", "--", "x"], "has no request from a client"),
            (["gone.har", "--emit", "x.lua"], "cannot read gone.har"),
        ]:
            with self.subTest(arguments):
                self.assertIn(cause, self.mcpspar("replay", *arguments, status=2).stderr)
