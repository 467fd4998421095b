"""Verdicts do not depend on the number of workers, on a used process, or on an earlier hang."""

import os
import json
import shlex
import socket
import subprocess

from tests.support import PINNED, URL, Case, reference, subject, verdicts

DISCOVER = 'check:succeeded(t:control(t:client():request("server/discover")))'
BROKEN = "jsonrpc:result:states-type"


def weary(count, mood="forgetful"):
    return ["--", *subject("weary_server", str(count), mood)]


def cases(count):
    return "cases = { %s }," % ", ".join(f"c{n:02} = {{}}" for n in range(count))


class Reuse(Case):
    def test_a_failure_on_a_used_process_counts_alike_for_any_number_of_workers(self):
        name, seen = self.scenario(DISCOVER, fields=cases(3)), []
        for jobs in ("1", "16"):
            results = self.judge("server", "--scenario", name, "--jobs", jobs, *weary(2), status=1)
            self.assertEqual(verdicts(results)[BROKEN], "fail")
            seen.append([(run["name"][-3:], run["verdict"], run.get("after")) for run in results["scenarios"]])
        self.assertEqual(seen[0], seen[1])
        self.assertEqual(seen[0][2:], [("c02", "fail", ["test.lua/c00", "test.lua/c01"]), ("c02", "pass", None)])

        self.assertIn(BROKEN, self.mcpspar("check", "--include", name, "out", status=1).stdout)
        self.assertIn(BROKEN, self.mcpspar(*shlex.split(results["scenarios"][2]["rerun"])[1:], status=1).stdout)

    def test_a_hang_on_a_used_process_is_no_pass(self):
        body = """
            local client = t:client()
            client.timeout_ms = 100
            check:succeeded(t:control(client:request("server/discover")))
        """
        name = self.scenario(body, fields=cases(2))
        results = self.judge("server", "--scenario", name, *weary(1, "silent"), status=1)
        self.assertEqual(verdicts(results)["jsonrpc:request:answered"], "fail")

    def test_nor_is_it_the_fault_of_the_probe_that_met_it(self):
        body = """
            local client = t:client()
            client.timeout_ms = 100
            t:control(client:request("server/discover"))
            check:succeeded(client:request("server/discover", {}, case.bend))
        """
        name = self.scenario(body, fields="cases = { a = {}, b = { bend = { deliberate = true } } },")
        live = self.judge("server", "--scenario", name, *weary(3, "silent"), status=1)
        checked = json.loads(self.mcpspar("check", "--include", name, "--format", "json", "out", status=1).stdout)
        for said in (verdicts(live), verdicts(checked)):
            self.assertEqual([said["jsonrpc:request:answered"], said["test:own:holds"]], ["fail", "pass"])

    def test_a_late_answer_to_an_earlier_scenario_is_held_against_no_later_one(self):
        body = """
            local client = t:client()
            if case.listens then
              client:listen({})
            end
            check:succeeded(client:request("server/discover"))
        """
        name = self.scenario(body, fields="cases = { a = { listens = true }, b = {} },")
        self.judge("server", "--scenario", name, "--", *subject("late_server"), status=0)
        (second,) = (self.folder / "out" / "transcripts").glob("*.b.*")
        self.assertIn("Cancelled", second.read_text())
        self.mcpspar("check", "--include", name, "out", status=0)

    def test_a_failure_that_recurs_on_a_new_process_just_fails(self):
        body = DISCOVER + ':that(not case.fails, "luck")'
        name = self.scenario(body, fields="cases = { a = {}, b = { fails = true } },")
        results = self.judge("server", "--scenario", name, *weary(9), status=1)
        self.assertEqual([run["verdict"] for run in results["scenarios"]], ["pass", "fail"])
        self.assertEqual(results["notices"], [])
        self.assertEqual(len(list((self.folder / "out" / "transcripts").iterdir())), 2)


class Hangs(Case):
    def test_an_answer_restores_the_full_wait_for_all_but_the_tool_that_hangs(self):
        fields = """cases = {
            a = { tool = "stuck", timeout_ms = 1 }, b = { tool = "stuck", timeout_ms = 1 },
            c = { tool = "other" }, d = { tool = "other", seconds = 0.7 }, e = { tool = "stuck" },
        },"""
        body = """
            local params = { name = case.tool, arguments = { seconds = case.seconds } }
            local client = t:client({ fresh = true })
            t:control(client:request("server/discover"))
            check:succeeded(t:control(client:request("tools/call", params, { timeout_ms = case.timeout_ms })))
        """
        name = self.scenario(body, fields=fields)
        arguments = ["--scenario", name, "--requirement", "test:own:holds", "--timeout", "3s"]
        runs = self.judge("server", *arguments, *weary(9), status=3)["scenarios"]
        self.assertEqual([run["verdict"] == "pass" for run in runs], [False, False, True, True, False])
        self.assertIn("hung in earlier scenarios", runs[4]["reason"])

    def test_a_command_that_is_never_answered_is_soon_not_waited_for(self):
        body = """
            local command = t.subject:connect(t:server()):send("test/hang")
            check:failed(command:wait(not t.job.run.name:find("c06") and 0 or nil))
        """
        arguments = ["--scenario", self.scenario(body, fields=cases(7)), "--jobs", "1"]
        runs = self.judge("client", *arguments, "--", *subject("socket_driver"), status=1)["scenarios"]
        self.assertEqual([run["verdict"] for run in runs], ["fail"] * 6 + ["not-exercised"])
        self.assertIn("test/hang hung in earlier scenarios", runs[6]["reason"])


class Scope(Case):
    def test_the_rerun_command_counts_a_failure_after_a_fallback(self):
        faulty = reference("client", "initializes without clientInfo")
        arguments = ["--scenario", "client/lifecycle/fallback/bare-400", "--", *faulty]
        (run,) = self.judge("client", *arguments, status=1)["scenarios"]
        self.mcpspar(*shlex.split(run["rerun"])[1:], status=1)
        self.judge("client", "--revision", "2026-07-28", *arguments, status=0)

    def test_a_listener_that_outlives_the_start_command_is_no_pass(self):
        with socket.socket() as finder:
            finder.bind(("127.0.0.1", 0))
            port = finder.getsockname()[1]
        os.mkfifo(self.folder / "begun")
        stranger = ["sh", "-c", 'read _ < begun; exec "$@"', "sh", *subject("echo_server", '"echo"', str(port))]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(stranger, cwd=self.folder, **quiet) as server:
            try:
                start = ["--url", URL.format(port=port), "--start", "echo > begun; exec sleep 600"]
                results = self.judge("server", *PINNED, "--scenario", "server/lifecycle/discover", *start, status=3)
            finally:
                server.kill()
        self.assertIn("may not be what that started", results["problems"][0]["message"])


class Crowding(Case):
    def test_the_timeout_doubles_with_many_workers_to_a_processor(self):
        for jobs, timeout_ms in [(2, 7000), (2 * os.cpu_count() + 1, 14000)]:
            with self.subTest(jobs):
                body = f"check:equal(t.timeout_ms, {timeout_ms})"
                self.assert_holds("server", body, "--timeout", "7s", "--jobs", str(jobs), "--", *reference("server"))
