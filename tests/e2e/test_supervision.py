"""Deadlines, signals, and subjects that die."""

import fcntl
import json
import os
import shlex
import signal
import socket
import subprocess

from tests.support import MCPSPAR, PINNED, URL, Case, over_http, reference, subject, verdicts

ECHO = subject("echo_server", '"echo"')
THREE = "cases = { a = {}, b = { deadly = true }, c = {} },"


def leaving_a_grandchild(command):
    """The command, beside a process that ignores SIGTERM, keeps the pipes open and holds the file "held" locked."""
    return ["sh", "-c", '(trap "" TERM; exec flock -s held sleep 120) & exec "$@"', "sh", *command]


ON_STDIO = ["--", *leaving_a_grandchild(reference("server"))]
ON_HTTP = over_http(leaving_a_grandchild(ECHO))


class Supervision(Case):
    def judge(self, role, *arguments, **options):
        """These subjects are here to die, and keep only the first rules."""
        return super().judge(role, *PINNED, *arguments, **options)

    def assert_no_process_is_left(self):
        self.assertTrue((self.folder / "held").exists())
        with (self.folder / "held").open() as held:
            signal.alarm(30)
            fcntl.flock(held, fcntl.LOCK_EX)
            signal.alarm(0)

    def test_every_kind_of_subject_is_stopped_with_its_group(self):
        discover = ["--scenario", "*/lifecycle/discover"]
        for role, arguments in [
            ("server", ON_STDIO),
            ("server", ON_HTTP),
            ("client", ["--scenario", "*/modern-server", "--", *leaving_a_grandchild(reference("client"))]),
        ]:
            with self.subTest(arguments):
                self.judge(role, *(discover if role == "server" else []), *arguments, status=0)
                self.assert_no_process_is_left()

    def test_a_loop_costs_one_scenario(self):
        body = 'while case.deadly do pcall(function() while true do end end) end check:that(true, "")'
        driver = leaving_a_grandchild(reference("client"))
        arguments = ["--scenario", self.scenario(body, fields=THREE), "--timeout", "1s", "--transport", "http"]
        results = self.judge("client", *arguments, "--jobs", "1", "--", *driver, status=3)
        self.assertEqual([run["verdict"] for run in results["scenarios"]], ["pass", "error", "pass"])
        self.assertIn("deadline of 6 s", results["scenarios"][1]["reason"])
        self.assertEqual(self.transcript(results["scenarios"][1])[0]["event"], "start")
        self.assert_no_process_is_left()

    def underway(self, *arguments):
        """A run whose subject has started, and which would go on for long."""
        name = self.scenario('t:client():request("server/discover"); print("underway"); t:pause(600000)')
        command = [MCPSPAR, "server", "--out", "out", "--scenario", name, *arguments]
        run = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.assertEqual(run.stderr.readline(), "underway\n")
        return run

    def test_a_signal_ends_everything_and_leaves_reports(self):
        for number, arguments in [(signal.SIGINT, ON_STDIO), (signal.SIGTERM, ON_HTTP), (signal.SIGHUP, ON_STDIO)]:
            with self.subTest(number), self.underway(*arguments) as run:
                if number == signal.SIGHUP:
                    run.stdout.close()
                run.send_signal(number)
                self.assertEqual(run.stderr.read(), "mcpspar: the run was interrupted\n")
                self.assertEqual(run.wait(), 3)
                self.assertTrue(self.results()["interrupted"])
                self.assert_no_process_is_left()

    def test_nothing_outlives_a_killed_supervisor(self):
        for arguments in (ON_STDIO, ON_HTTP):
            with self.subTest(arguments), self.underway(*arguments) as run:
                run.kill()
                self.assert_no_process_is_left()

    def test_closed_standard_streams(self):
        arguments = ["--scenario", "server/lifecycle/discover", "--", *reference("server")]
        self.judge("server", *arguments, status=3, preexec_fn=lambda: os.closerange(0, 2))
        self.assertIn("cannot write to standard output", self.last.stderr)

    def test_the_scenario_that_kills_a_shared_server_gets_the_blame(self):
        # Until the server has been restarted, the innocent wait on a stream, and so are cut off with it.
        body = """
            local client = t:client()
            if case.deadly then
              client:request("test/die")
            elseif not io.open("died") then
              client:send("test/stream"):wait()
            end
            io.open("died", "w"):close()
            check:succeeded(client:request("server/discover"))
        """
        arguments = ["--scenario", self.scenario(body, fields=THREE), "--jobs", "3"]
        results = self.judge("server", *arguments, *over_http(ECHO), status=1)
        self.assertEqual([run["verdict"] for run in results["scenarios"]], ["pass", "fail", "pass"])
        self.assertEqual(verdicts(results)["jsonrpc:request:answered"], "fail")
        self.assertIn("dying on request", self.last.stdout)
        self.assertIn("exited with status 9", self.last.stdout)

    def test_the_free_port_is_not_one_that_the_system_gives_to_others(self):
        noting = ["sh", "-c", 'echo "$1" > port; exec ' + shlex.join(ECHO) + ' "$1"', "sh"]
        self.assert_holds("server", 'check:succeeded(t:client():request("server/discover"))', *over_http(noting))
        self.assertIn(int((self.folder / "port").read_text()), range(20000, 32768))

    def test_a_death_that_does_not_recur_still_counts(self):
        body = """
            local client = t:client()
            if not io.open("died") then
              io.open("died", "w"):close()
              client:request("test/die")
            end
            check:succeeded(client:request("server/discover"))
        """
        first, again = self.judge("server", "--scenario", self.scenario(body), *over_http(ECHO), status=1)["scenarios"]
        self.assertEqual([first["verdict"], again["verdict"]], ["fail", "pass"])
        self.assertIn("the server exited with status 9", first["output"])
        self.assertEqual(self.failing(), ["jsonrpc:request:answered"])

    def failing(self):
        """What the run blames, which `check` has to blame too."""
        checked = self.mcpspar("check", "--include", "test.lua", "--format", "json", "out", status=1).stdout
        live, again = (
            sorted(name for name, verdict in verdicts(results).items() if verdict in ("fail", "warn"))
            for results in (self.results(), json.loads(checked))
        )
        self.assertEqual(again, live)
        return live

    def test_what_a_bystander_saw_before_another_scenario_killed_the_server_counts(self):
        body = """
            local client = t:client()
            if case.deadly then
              repeat client:request("server/discover") until io.open("seen")
              client:request("test/die")
            elseif not io.open("seen") then
              t:check("jsonrpc:method:unknown-32601"):that(false, "luck")
              local stream = client:send("test/stream")
              stream:notification(1)
              io.open("seen", "w"):close()
              check:succeeded(stream:wait())
            end
            check:that(true, "anything")
        """
        name = self.scenario(body, fields="cases = { a = {}, b = { deadly = true } },")
        self.judge("server", "--scenario", name, "--jobs", "2", *over_http(ECHO), status=1)
        self.assertEqual(self.failing(), ["jsonrpc:method:unknown-32601", "jsonrpc:request:answered"])

    def test_a_server_that_cannot_be_restarted_is_not_blamed(self):
        with socket.socket() as finder:
            finder.bind(("127.0.0.1", 0))
            port = finder.getsockname()[1]
        name = self.scenario('check:succeeded(t:client():request("test/die"))', fields=THREE)
        with subprocess.Popen([*ECHO, str(port)], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
            self.addCleanup(server.kill)
            self.assertIn(b"listening", server.stdout.readline())
            results = self.judge("server", "--scenario", name, "--url", URL.format(port=port), status=3)
        self.assertEqual({run["verdict"] for run in results["scenarios"]}, {"not-exercised"})
        self.assertIn("the server stopped listening", self.last.stderr)

    def test_a_driver_that_dies_is_an_error_in_one_scenario(self):
        body = 'check:succeeded(t.subject:connect(t:server()):request(case.deadly and "test/die" or "tools/list"))'
        arguments = ["--scenario", self.scenario(body, fields=THREE), "--jobs", "1"]
        results = self.judge("client", *arguments, "--", *subject("socket_driver"), status=3)
        self.assertEqual([run["verdict"] for run in results["scenarios"]], ["pass", "error", "pass"])
        self.assertIn("dying on request", self.last.stdout)

    def test_a_call_that_hangs_in_a_live_driver_is_the_subjects_failure(self):
        name = self.scenario('check:succeeded(t.subject:connect(t:server()):request("test/hang"))')
        self.judge("client", "--scenario", name, "--timeout", "1s", "--", *subject("socket_driver"), status=1)
        self.assertIn("no outcome in time", self.last.stdout)

    def test_a_stream_that_the_script_ends_is_not_taken_for_the_clients_death(self):
        body = """
            assert(io.open("plays", "a")):write("x"):close()
            local server = t:server()
            server:on("tools/list", rpc.deliberate(function(call)
              call.http:write(": working\\n\\n")
              call.http:finish()
            end))
            check:that(not t.subject:connect(server):request("tools/list").ok, "an error")
        """
        name = self.scenario(body)
        self.judge("client", "--scenario", name, "--transport", "http", "--", *reference("client"), status=0)
        self.assertEqual((self.folder / "plays").read_text(), "x")

    def test_repeating_finds_what_is_flaky(self):
        body = """
            local tally = assert(io.open(case.deadly and "odd" or "even", "a"))
            local before = tally:seek("end")
            tally:write("."):close()
            check:that(not case.deadly or before ~= 1, "luck")
        """
        arguments = ["--scenario", self.scenario(body, fields=THREE), "--repeat", "3", "--jobs", "1"]
        results = self.judge("server", *arguments, "--", *reference("server"), status=1)
        self.assertEqual(len({run["transcript"] for run in results["scenarios"]}), 9)
        self.assertEqual({run["name"] for run in results["scenarios"] if run.get("flaky")}, {"test.lua/b"})
        self.assertIn("test.lua/b (2026-07-28, stdio) is flaky: of 3 attempts, 2 pass, 1 fail", self.last.stdout)

        self.write("odd", "")
        updating = ["--baseline", "known.yml", "--update-baseline"]
        self.judge("server", *arguments, *updating, "--", *reference("server"), status=0)
        baseline = (self.folder / "known.yml").read_text()
        self.assertEqual(baseline.count("test:own:holds"), 1)
        self.assertIn("test:own:holds", baseline.partition("flaky:")[2])

    def test_a_worker_keeps_its_driver(self):
        counting = ["sh", "-c", 'echo >> starts; exec "$@"', "sh", *reference("client")]
        results = self.judge(
            "client", "--scenario", "client/lifecycle/discover", "--jobs", "1", "--", *counting, status=0
        )
        self.assertEqual(len(results["scenarios"]), 6)
        self.assertEqual((self.folder / "starts").read_text(), "\n")
