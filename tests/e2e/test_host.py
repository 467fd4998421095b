"""Programs that have no driver."""

import contextlib
import http.server
import json
import os
import shlex
import signal
import subprocess
import threading

from tests.live import ask, request
from tests.support import MCPSPAR, Case, reference, subject, verdicts

MODERN, LEGACY = "2026-07-28", "2025-11-25"
SPELLINGS = "client/http/stream-spellings/fields"
RESULT_TYPE = "client/jsonrpc/result-type/invented"
STATE = "client/mrtr/opaque-state/base64/auto"
DECODES = "URL-decodes the state"


def application(quirks="none", mutation="", target="{url}"):
    return subject("application", quirks, *reference("client", mutation), target)


class Host(Case):
    def host(self, command, *scenarios, status=0, options=("--revision", MODERN)):
        chosen = [f"--scenario={name}" for name in scenarios]
        return self.judge("client", "--host", *options, *chosen, "--", *command, status=status)


class Programs(Host):
    def test_the_reference_host_passes_with_most_musts_judged(self):
        options = ["--revision", MODERN, "--transport", "http", "--strict", "--min-coverage", "must=70"]
        self.host([*reference("host"), "{config}"], options=options)

    def test_each_kind_of_sound_program_passes_and_only_one_that_shows_errors_is_judged_on_them(self):
        kinds = {"none": "pass", "first-tool": "pass", "one-call": "pass", "tallies": "pass", "at-once": "pass"}
        for quirks, verdict in {**kinds, "careless": "pass", "careless,one-call": "not-exercised"}.items():
            with self.subTest(quirks):
                status = 0 if verdict == "pass" else 3
                found = verdicts(self.host(application(quirks), RESULT_TYPE, STATE, status=status))
                self.assertEqual(found["jsonrpc:result:unknown-type-invalid"], verdict)
                self.assertEqual(found["mrtr:retry:echoes-state"], "pass")
                self.assertNotIn("warn", found.values())

    def test_a_fault_on_the_wire_is_caught_by_its_id_and_by_its_rerun_command(self):
        for quirks, target in [("one-call", "{command}"), ("careless,stays", "{url}")]:
            with self.subTest(quirks):
                options = ["--revision", MODERN, "--timeout", "2s"]
                results = self.host(application(quirks, DECODES, target), STATE, status=1, options=options)
                broken = [name for name, verdict in verdicts(results).items() if verdict == "fail"]
                self.assertEqual(broken, ["mrtr:retry:echoes-state"])
        self.mcpspar("check", "out", status=1)
        self.mcpspar(*shlex.split(results["scenarios"][0]["rerun"])[1:], status=1)

    def test_a_program_that_shrugs_off_every_error_is_judged_by_its_use_of_the_listing(self):
        options = ["--revision", MODERN, "--profile", "negotiation"]
        scenarios = [SPELLINGS, "client/lifecycle/network-error/refused"]
        sound = verdicts(self.host(application("heedless"), *scenarios, options=options, status=3))
        self.assertEqual(sound["http:stream:reads-any-spelling"], "pass")
        self.assertEqual(sound["lifecycle:discover:network-error-raises"], "not-exercised")
        faulty = self.host(application("heedless", "keeps only the last line of data"), SPELLINGS, status=1)
        self.assertEqual(verdicts(faulty)["http:stream:reads-any-spelling"], "fail")

    def test_a_further_connection_is_no_retry_and_no_lapse_of_memory(self):
        scenarios = ["lifecycle/unsupported-version/mutual-version", "eras/stays/legacy", "stdio/shutdown"]
        program = application("connects-for-each,first-tool", target="{command}")
        options = ["--revision", MODERN, "--profile", "all", "--strict"]
        found = verdicts(self.host(program, *(f"client/{name}" for name in scenarios), options=options))
        self.assertEqual(found["lifecycle:discover:retries-exactly-once"], "not-exercised")
        self.assertEqual(found["stdio:shutdown:closes-input-first"], "pass")

    def test_a_get_before_the_first_message_of_a_process_is_of_no_session(self):
        options = ["--revision", MODERN, "--revision", LEGACY, "--profile", "robustness"]
        results = self.host(application("sniffs"), "client/eras/removed", "client/http/lost-stream", options=options)
        self.assertEqual(verdicts(results)["lifecycle:era:no-sessions"], "pass")
        self.assertEqual(verdicts(results, LEGACY)["session:id:sent-back"], "pass")

    def test_a_program_may_stop_at_the_error_of_a_tool(self):
        name = self.write(
            "own.lua",
            """return scenario { title = "A tool fails", role = "client", run = function(t)
              local server = t:server():on("tools/call", { content = json.array(), isError = true })
              local called = t.subject:connect(server):request("tools/call", { name = "test_simple_text" })
              t:check("tools:content:delivered"):succeeded(called)
            end }""",
        )
        results = self.host(application(), name, status=3)
        self.assertEqual(verdicts(results)["tools:content:delivered"], "not-exercised")

    def test_a_program_that_polls_for_ever_is_judged(self):
        options = ["--revision", MODERN, "--timeout", "2s", "--strict"]
        scenarios = ["client/http/changed-annotation", "client/pagination/opaque"]
        found = verdicts(self.host(application("careless,stays,polls,first-tool"), *scenarios, options=options))
        for name in ["http:params:relists-on-mismatch", "pagination:cursor:opaque"]:
            self.assertEqual(found[name], "pass")

    def test_a_program_is_judged_in_the_eras_that_it_speaks(self):
        for quirks, newest, other in [("legacy", LEGACY, MODERN), ("modern", MODERN, LEGACY)]:
            with self.subTest(quirks):
                revisions = self.host(application(quirks), "client/http/posts", options=())["subject"]["revisions"]
                self.assertEqual(revisions[0], newest)
                self.assertNotIn(other, revisions)

    def test_what_it_lacks_is_not_applicable_and_the_report_names_what_it_could_do(self):
        scenarios = [STATE, "client/pagination/opaque", "client/auth"]
        results = self.host(application("only-lists"), *scenarios, status=3)
        found = verdicts(results)
        self.assertEqual(found["auth:pkce:used"], "not-applicable")
        self.assertEqual(found["mrtr:retry:echoes-state"], "not-exercised")
        self.assertEqual(found["pagination:cursor:opaque"], "pass")
        self.assertIn("a program that sends tools/call", results["notices"][0]["message"])

    def test_a_new_process_does_not_stand_in_for_one_that_remembers(self):
        for quirks, verdict, status in [("none", "fail", 1), ("one-call", "not-exercised", 3)]:
            with self.subTest(quirks):
                program = application(quirks, "keeps the state for the next call")
                (run,) = self.host(program, "client/mrtr/later-call", status=status)["scenarios"]
                self.assertEqual(run["verdict"], verdict)

    def test_a_program_that_never_connects_or_fails_anyway_cannot_be_judged(self):
        fails = ["sh", "-c", '"$@"; exit 4', "sh", *application()]
        for command, cause in [
            (["true", "{url}"], "exited with status 0, and had sent the server no message"),
            (["sh", "-c", "sleep 60", "{command}"], "no message within 1 s"),
            (["./absent", "{config}"], "status 127"),
            (fails, "status 4 even if the server behaves well"),
        ]:
            with self.subTest(cause):
                timeout = ["--timeout", "500ms"] if "within" in cause else []
                self.host(command, "client/http/posts", status=3, options=["--revision", MODERN, *timeout])
                self.assertIn(cause, self.last.stdout + self.last.stderr)

    def test_wrong_usage_is_named(self):
        for arguments, cause in [
            (["--host", "--", "true"], "put {url}, {command} or {config}"),
            (["--", "true", "{url}"], "need --host"),
            (["--host", "--transport", "stdio", "--", "true", "{url}"], "--transport contradicts"),
            (["--host", "--official-driver", "--", "true", "{url}"], "choose one"),
        ]:
            with self.subTest(cause):
                self.assertIn(cause, self.mcpspar("client", *arguments, status=2).stderr)

    def test_a_project_names_a_host_and_no_file_is_left_behind(self):
        command = f'env SERVER={{command}} sh -c \'exec "$@" "$SERVER"\' sh {shlex.join(application()[:-1])}'
        app = {"role": "client", "host": True, "command": command}
        self.write("mcpspar.yml", json.dumps({"subjects": {"app": app}}))
        (self.folder / "tmp").mkdir()
        environment = {**os.environ, "TMPDIR": str(self.folder / "tmp")}
        self.mcpspar("run", "--scenario", STATE, "--revision", MODERN, status=0, env=environment)
        self.assertEqual(list((self.folder / "tmp").iterdir()), [])

    def test_the_stand_in_for_a_browser_follows_the_redirect_back_to_the_program(self):
        visited = []

        class Pages(http.server.BaseHTTPRequestHandler):
            def do_GET(self):
                visited.append(self.path)
                self.send_response(302)
                self.send_header("Location", f"{origin}/callback?code=1")
                self.end_headers()

            def log_message(self, *_):
                pass

        with http.server.HTTPServer(("127.0.0.1", 0), Pages) as pages:
            origin = f"http://127.0.0.1:{pages.server_port}"
            threading.Thread(target=pages.serve_forever).start()
            self.addCleanup(pages.shutdown)
            self.host(["sh", "-c", f'"$BROWSER" {origin}/a; xdg-open {origin}/b', "{url}"], status=3)
        self.assertEqual(visited, ["/a", "/callback?code=1", "/b", "/callback?code=1"])


class Recovery(Host):
    def test_a_host_that_watches_only_tools_is_judged_from_the_wire(self):
        options = ["--profile", "recovery", "--timeout", "2s"]
        scenarios = ["client/recovery/outage", "client/recovery/both-lists"]
        found = verdicts(self.host(subject("tools_watcher", "none", "{command}"), *scenarios, options=options))
        for name in ["listen:resumes", "listen:backs-off", "listen:one-for-both", "catalogue:refetched"]:
            self.assertEqual(found[f"recovery:{name}"], "pass")
        forgetful = subject("tools_watcher", "forgetful", "{command}")
        found = verdicts(self.host(forgetful, *scenarios, options=options, status=1))
        self.assertEqual(found["recovery:catalogue:refetched"], "fail")

    def test_a_program_that_has_exited_has_missed_no_change(self):
        options = ["--profile", "recovery", "--timeout", "2s"]
        leaves = subject("tools_watcher", "leaves", "{command}")
        results = self.host(leaves, "client/recovery/both-lists", options=options, status=3)
        self.assertEqual(verdicts(results)["recovery:listen:one-for-both"], "not-exercised")


def running(quirks, mutation=""):
    return lambda url: subprocess.run(application(quirks, mutation, url), capture_output=True, timeout=60)


class Window(Case):
    def session(self, connect, scenarios, status):
        """Connects once for the control and once for each scenario, and presses Ctrl-C."""
        arguments = ["client", "--host", "--out", "out", *(f"--scenario={name}" for name in scenarios)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        with subprocess.Popen([MCPSPAR, *arguments], cwd=self.folder, **pipes) as harness:
            url = harness.stdout.readline().strip()
            for _ in range(len(scenarios) + 1):
                connect(url)
            harness.send_signal(signal.SIGINT)
            said = harness.communicate(timeout=60)[1]
        self.assertEqual(harness.returncode, status, said)
        self.assertIn(json.dumps({"type": "http", "url": url}, separators=",:"), said)
        for name in scenarios:
            self.assertIn(f"== {name}", said)
        return self.results()

    def test_each_connection_meets_the_next_scenario(self):
        found = verdicts(self.session(running("none", DECODES), [STATE, "client/pagination/opaque"], status=1))
        self.assertEqual((found["mrtr:retry:echoes-state"], found["pagination:cursor:opaque"]), ("fail", "pass"))

    def test_a_host_that_gives_up_is_not_taken_to_have_connected(self):
        def connect(url):
            # The first attempts after a refusal count as the host's own. The last scenario ends the session.
            with contextlib.suppress(ConnectionError):
                while "result" not in ask(url, request("server/discover"))[1]:
                    pass
                ask(url, request("tools/list", 2))

        scenarios = ["client/lifecycle/unsupported-version/only-legacy-versions", "client/tools/icons"]
        found = verdicts(self.session(connect, scenarios, status=0))
        self.assertEqual(found["lifecycle:discover:retry-on-32022"], "not-exercised")

    def test_a_legacy_host_is_judged_at_its_revision_also_from_the_transcript(self):
        live = verdicts(self.session(running("legacy"), ["client/pagination/opaque"], status=0), LEGACY)
        self.assertEqual(live["pagination:cursor:opaque"], "pass")
        self.mcpspar("check", "--out", "again", "out", status=0)
        self.assertEqual(verdicts(self.results("again"), LEGACY)["pagination:cursor:opaque"], "pass")
