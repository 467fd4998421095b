"""Scenarios are played again under other circumstances, and a finding names the one that it takes."""

import shlex
import subprocess

from tests.support import Case, over_http, reference, subject

MISMATCH = "http:headers:routing-mismatch-32020"
PROBE = ["--revision", "2026-07-28", "--scenario", "server/http/routing-mismatch/other-method"]


def broken(results):
    return {row["id"]: row["example"] for row in results["requirements"] if row["verdict"] in ("fail", "warn")}


class Circumstances(Case):
    def serve(self, manner, *arguments, status):
        return self.judge("server", *arguments, *over_http(subject("keep_alive_server", manner)), status=status)

    def replays(self, results):
        events = self.transcript(results["scenarios"][0])
        return [event["circumstances"]["names"] for event in events if "circumstances" in event]

    def test_a_finding_names_its_circumstance_in_the_run_the_rerun_and_the_transcript(self):
        found = broken(self.serve("lax", *PROBE, status=1))
        self.assertEqual(list(found), [MISMATCH])
        words = "not at first, but on a kept-alive connection"
        self.assertTrue(found[MISMATCH]["observed"].endswith(words), found[MISMATCH]["observed"])

        again = subprocess.run(shlex.split(found[MISMATCH]["rerun"]), cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(again.returncode, 1)
        self.assertIn(words, again.stdout)
        self.assertIn(words, self.mcpspar("check", f"out/{found[MISMATCH]['transcript']}", status=1).stdout)

    def test_a_pinned_catalogue_and_none_replay_nothing(self):
        for option in (["--catalogue", "2"], ["--circumstances", "none"]):
            self.assertEqual(self.replays(self.serve("lax", *PROBE, *option, status=0)), [])

    def test_each_plays_them_alone_and_together(self):
        *alone, together = self.replays(self.serve("plain", *PROBE, "--circumstances", "each", status=0))
        self.assertEqual(sorted(alone), [[], *([name] for name in together)])

    def test_all_plays_every_combination(self):
        fields = 'role = "server", circumstances = { except = { "streamed", "far-end", "subscribed", "overlapping" } },'
        file = self.scenario('check:succeeded(t:client():request("tools/list"))', fields=fields)
        replays = self.replays(self.serve("plain", "--scenario", file, "--circumstances", "all", status=0))
        self.assertEqual(len({tuple(names) for names in replays}), 2**4)

    def test_a_users_scenario_is_played_once_unless_it_asks(self):
        file = self.scenario('check:succeeded(t:client():request("tools/list"))')
        self.assertEqual(self.replays(self.serve("plain", "--scenario", file, status=0)), [])

    def test_a_request_that_is_refused_only_in_two_circumstances_together_is_no_pass(self):
        body = 't:client():request("tools/list")\ncheck:that(true, "no more")'
        file = self.scenario(body, fields="circumstances = true,")
        reason = self.serve("grudge", "--scenario", file, status=3)["scenarios"][0]["reason"]
        self.assertRegex(reason, "on a kept-alive connection.*after an error.*tools/list met with .*-32602")

    def test_what_only_brings_a_circumstance_about_earns_no_pass(self):
        (self.folder / "rule.lua").write_text("""
            requirement "test:own:errors" {
              level = "MUST", role = "server", summary = "An error has a message.",
              on_error = function(check, response) check:that(response.error.message, "a message") end,
            }
        """)
        file = self.scenario('check:succeeded(t:client():request("tools/list"))', fields="circumstances = true,")
        results = self.serve("plain", "--include", "rule.lua", "--scenario", file, status=0)
        self.assertIn("mcpspar/no-such-method", str(self.transcript(results["scenarios"][0])))
        verdicts = {row["verdict"] for row in results["requirements"] if row["id"] == "test:own:errors"}
        self.assertEqual(verdicts - {"not-applicable"}, {"not-exercised"})

    def test_a_server_that_takes_one_connection_at_a_time_passes(self):
        self.serve("serial", "--revision", "2026-07-28", "--scenario", "server/circumstances", status=0)

    def test_a_request_whose_connection_is_dropped_is_sent_again_on_the_record(self):
        results = self.serve("drops", *PROBE, "--scenario", "server/circumstances/every-request", status=0)
        events = [event for run in results["scenarios"] for event in self.transcript(run)]
        self.assertIn("the server closed the kept-alive connection", [event.get("message") for event in events])
        with_replays = len((self.folder / "received").read_text().splitlines())
        recorded = sum(event.get("event") == "open" for event in events)

        (self.folder / "received").unlink()
        results = self.serve("drops", *PROBE, "--circumstances", "none", status=0)
        first_play = sum(event.get("event") == "open" for event in self.transcript(results["scenarios"][0]))
        detection = len((self.folder / "received").read_text().splitlines()) - first_play
        self.assertEqual(with_replays, detection + recorded)

    def test_a_client_is_caught_under_each_circumstance(self):
        only = ["--revision", "2026-07-28", "--transport", "http", "--scenario", "client/jsonrpc/result-type/empty"]
        for gate, words in [
            ("after-error", "after an error"),
            ("after-cancellation", "after a cancellation"),
            ("subscribed", "beside an open subscription"),
            ("overlapping", "while another request is under way"),
            ("second-client", "beside a connection to a second server"),
            ("streamed", "when answers come as event streams"),
        ]:
            with self.subTest(gate):
                driver = reference("client", f"takes any resultType for complete under:{gate}")
                found = broken(self.judge("client", *only, "--", *driver, status=1))
                observed = found["jsonrpc:result:unknown-type-invalid"]["observed"]
                self.assertRegex(observed, f"not at first, but {words}$")

    def test_selftest_prints_the_detection_rate_of_a_sample(self):
        lines = self.mcpspar("selftest", "--sample", "3", "server/logging", status=0).stdout.splitlines()
        self.assertEqual(len(lines), 4)
        self.assertRegex(lines[-1], r"^of 3 seeded faults, .* [1-3] were caught .*: \d+\.\d%$")
