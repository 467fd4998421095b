"""Subjects that would use up time end in a verdict, and leave nothing behind."""

import fcntl
import os

from tests.support import Case, capped, subject, verdicts


# It holds the file "held" locked for as long as it lives.
SERVER = ["--", "flock", "--shared", "--no-fork", "held", *subject("large_server", "1", "1")]


class Limits(Case):
    def play(self, body, *arguments, status, **variables):
        scratch = self.folder / "scratch"
        scratch.mkdir(exist_ok=True)
        options = {"env": {**os.environ, **variables, "TMPDIR": str(scratch)}, "preexec_fn": capped}
        name = body if body.endswith(".lua") else self.scenario(body)
        results = self.judge("server", "--scenario", name, *arguments, status=status, **options)
        self.assertEqual(list(scratch.iterdir()), [])
        with (self.folder / "held").open("w") as held:
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return results

    def test_nesting_can_be_raised(self):
        body = 't:client():request("test/nesting")'
        results = self.play(body, "--set", "limit_nesting=2000", "--", *subject("unruly", "stdio"), status=1)
        self.assertEqual(verdicts(results)["jsonrpc:message:well-formed"], "fail")

    def test_an_unknown_setting_is_refused(self):
        done = self.mcpspar("server", "--set", "limit_event=1", *SERVER, status=2)
        self.assertIn('unknown setting "limit_event"', done.stderr)

    def test_standard_error_is_cut_and_the_verdict_stands(self):
        (run,) = self.play('check:succeeded(t:client():request("test/chatter"))', *SERVER, status=0)["scenarios"]
        events = self.transcript(run)
        self.assertLessEqual(sum(len(event["text"]) for event in events if event["event"] == "stderr"), 1 << 20)
        self.assertEqual(sum("limit_stderr_bytes" in event.get("message", "") for event in events), 1)

    def test_binary_output_is_a_failure(self):
        results = self.play('t:client():request("test/binary")', *SERVER, status=1)
        self.assertEqual(verdicts(results)["jsonrpc:message:well-formed"], "fail")

    def test_dripping_bytes_do_not_put_off_the_timeout(self):
        body = 't:client():request("test/drip", {}, { timeout_ms = 300 })'
        self.assertEqual(verdicts(self.play(body, *SERVER, status=1))["jsonrpc:request:answered"], "fail")

    def test_a_subject_that_neither_reads_nor_ends_on_sigterm(self):
        body = """
            local client = t:client()
            t:control(client:request("server/discover"))
            client:send("test/deaf")
            client:request("tools/call", { name = ("x"):rep(5000000) }, { timeout_ms = 300 })
        """
        self.assertEqual(verdicts(self.play(body, *SERVER, status=1))["jsonrpc:request:answered"], "fail")

    def test_a_flood_of_blank_lines_does_not_put_off_the_timeout(self):
        body = 't:client():request("test/blank-flood", {}, { timeout_ms = 300 })'
        results = self.play(body, "--timeout", "2s", "--", *subject("unruly", "stdio"), status=1)
        self.assertEqual(verdicts(results)["jsonrpc:request:answered"], "fail")

    def test_a_run_of_slow_errors_is_given_up(self):
        cases = "cases = { %s }," % ", ".join(f"c{n:02} = {{}}" for n in range(30))
        name = self.scenario('t:pause(1600) error("in vain")', fields=cases)
        results = self.play(name, "--timeout", "500ms", "--jobs", "4", *SERVER, status=3)
        self.assertEqual({run["verdict"] for run in results["scenarios"]}, {"error", "not-exercised"})
        self.assertIn("too much time", self.last.stderr)

    def test_a_subject_that_hangs_is_waited_for_twice_and_then_given_up(self):
        cases = "cases = { %s }," % ", ".join(f"c{n:02} = {{}}" for n in range(30))
        body = """
            local client = t:client()
            t:control(client:request("server/discover"))
            t:control(client:request("tools/call", { name = "tool_0" }))
        """
        name = self.scenario(body, fields=cases)
        results = self.play(name, "--timeout", "500ms", "--jobs", "1", *SERVER, status=3, HANGS_ON="tools/call")
        self.assertEqual([run["verdict"] for run in results["scenarios"]], ["fail"] * 2 + ["not-exercised"] * 28)
        self.assertIn("hung in earlier scenarios", results["scenarios"][2]["reason"])
        self.assertIn("hung in one scenario after another", self.last.stderr)
