"""Subjects and scripts that would use up time or memory end in a verdict, and leave nothing behind."""

import fcntl
import os
import resource

from tests.support import Case, over_http, subject, verdicts

MEMORY = 2 << 30
ECHO = subject("echo_server", '"echo"')


def server(tools=1, result_bytes=1):
    """It holds the file "held" locked for as long as it lives."""
    return ["--", "flock", "--shared", "--no-fork", "held", *subject("large_server", str(tools), str(result_bytes))]


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))


class Limits(Case):
    def play(self, body, *arguments, status, **variables):
        scratch = self.folder / "scratch"
        scratch.mkdir(exist_ok=True)
        # AddressSanitizer reserves far more address space than it uses.
        cap = None if os.environ.get("ASAN_OPTIONS") else cap_memory
        options = {"env": {**os.environ, **variables, "TMPDIR": str(scratch)}, "preexec_fn": cap}
        name = body if body.endswith(".lua") else self.scenario(body)
        results = self.judge("server", "--scenario", name, *arguments, status=status, **options)
        self.assertEqual(list(scratch.iterdir()), [])
        with (self.folder / "held").open("w") as held:
            fcntl.flock(held, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return results

    def assert_refused(self, method, limit, *arguments):
        body = f'check:succeeded(t:client():request("{method}"))'
        (run,) = self.play(body, "--timeout", "60s", *arguments, status=3)["scenarios"]
        self.assertEqual(run["verdict"], "error")
        self.assertIn(f"which --set limit_{limit}=N changes", run["reason"])
        return run["reason"]

    def test_the_default_limits(self):
        self.assertIn("limit of 67108864,", self.assert_refused("test/endless-line", "message_bytes", *server()))
        self.assertIn("limit of 1000,", self.assert_refused("test/nesting", "nesting", *server()))

    def test_each_limit_can_be_lowered(self):
        for method, limit, value, arguments in [
            ("tools/call", "message_bytes", 10000, server(result_bytes=10000)),
            ("test/flood", "events", 5000, server()),
            ("test/large-flood", "traffic_bytes", 10**7, server()),
            ("tools/list", "nesting", 5, server()),
        ]:
            with self.subTest(limit):
                # The survey lists the tools too, under the same limits.
                done = self.mcpspar(
                    "server",
                    "--set",
                    f"limit_{limit}={value}",
                    "--scenario",
                    self.scenario(f't:client():request("{method}", {{ name = "tool_0" }})'),
                    *arguments,
                    status=3,
                )
                self.assertIn(f"limit of {value}, which --set limit_{limit}=N changes", done.stdout + done.stderr)

    def test_a_long_head(self):
        body = 't:client():request("test/echo", {}, { headers = { ["X-Long"] = ("x"):rep(3000) } })'
        (run,) = self.play(body, "--set", "limit_head_bytes=2000", *over_http(ECHO), status=3)["scenarios"]
        self.assertIn("the size of an HTTP head is beyond", run["reason"])

    def test_nesting_can_be_raised(self):
        results = self.play('t:client():request("test/nesting")', "--set", "limit_nesting=2000", *server(), status=1)
        self.assertEqual(verdicts(results)["jsonrpc:message:well-formed"], "fail")

    def test_an_unknown_setting_is_refused(self):
        done = self.mcpspar("server", "--set", "limit_event=1", *server(), status=2)
        self.assertIn('unknown setting "limit_event"', done.stderr)

    def test_standard_error_is_cut_and_the_verdict_stands(self):
        (run,) = self.play('check:succeeded(t:client():request("test/chatter"))', *server(), status=0)["scenarios"]
        events = self.transcript(run)
        self.assertLessEqual(sum(len(event["text"]) for event in events if event["event"] == "stderr"), 1 << 20)
        self.assertEqual(sum("limit_stderr_bytes" in event.get("message", "") for event in events), 1)

    def test_binary_output_is_a_failure(self):
        results = self.play('t:client():request("test/binary")', *server(), status=1)
        self.assertEqual(verdicts(results)["jsonrpc:message:well-formed"], "fail")

    def test_dripping_bytes_do_not_put_off_the_timeout(self):
        body = 't:client():request("test/drip", {}, { timeout_ms = 300 })'
        self.assertEqual(verdicts(self.play(body, *server(), status=1))["jsonrpc:request:answered"], "fail")

    def test_a_subject_that_neither_reads_nor_ends_on_sigterm(self):
        body = """
            local client = t:client()
            t:control(client:request("server/discover"))
            client:send("test/deaf")
            client:request("tools/call", { name = ("x"):rep(5000000) }, { timeout_ms = 300 })
        """
        self.assertEqual(verdicts(self.play(body, *server(), status=1))["jsonrpc:request:answered"], "fail")

    def test_a_script_that_eats_memory(self):
        body = 'local hoard, piece = {}, ("x"):rep(1 << 26) for i = 1, 100 do hoard[i] = piece .. i end'
        (run,) = self.play(body, "--timeout", "60s", *server(), status=3)["scenarios"]
        self.assertIn("not enough memory", run["reason"])

    def test_a_subject_that_hangs_is_waited_for_twice_and_then_given_up(self):
        cases = "cases = { %s }," % ", ".join(f"c{n:02} = {{}}" for n in range(30))
        body = """
            local client = t:client()
            t:control(client:request("server/discover"))
            t:control(client:request("tools/call", { name = "tool_0" }))
        """
        name = self.scenario(body, fields=cases)
        results = self.play(name, "--timeout", "500ms", "--jobs", "1", *server(), status=3, HANGS_ON="tools/call")
        self.assertEqual([run["verdict"] for run in results["scenarios"]], ["fail"] * 2 + ["not-exercised"] * 28)
        self.assertIn("hung in earlier scenarios", results["scenarios"][2]["reason"])
        self.assertIn("hung in one scenario after another", self.last.stderr)
