"""Drivers that were written for the official suite."""

import shlex

from tests.support import Case, reference, subject, verdicts

LIST_AND_CALL = """
    local server = t:server()
    %s
    local connection = t:control(t.subject:connect(server))
    t:control(connection:request("tools/list"))
    local called = connection:request("tools/call", { name = "test_simple_text", arguments = %s })
"""
REFUSING = 'server:on("tools/call", rpc.error(-32603))'


def official(mutation="", quirk="none"):
    return ["--official-driver", "--", *subject("official_driver", quirk, *reference("client", mutation))]


class Official(Case):
    def run_of(self, bend, ending, arguments="{}", quirk="none", status=0):
        file = self.scenario(LIST_AND_CALL % (bend, arguments) + ending)
        (run,) = self.judge("client", "--scenario", file, *official(quirk=quirk), status=status)["scenarios"]
        return run

    def test_a_sound_client_raises_no_alarm_and_what_it_cannot_do_is_not_exercised(self):
        folders = [f"--scenario=client/{folder}" for folder in ("lifecycle/fallback", "mrtr/retry", "subscriptions")]
        results = self.judge(
            "client", "--profile=subscriptions", "--revision=2026-07-28", *folders, *official(), status=3
        )
        self.assertEqual([problem["kind"] for problem in results["problems"]], ["unjudged"])
        self.assertIn("--scenario client/subscriptions", self.last.stderr)
        found = verdicts(results)
        self.assertNotIn("warn", found.values())
        self.assertEqual(found["lifecycle:discover:fallback-method-not-found"], "pass")
        self.assertEqual(found["mrtr:retry:echoes-state"], "pass")
        listening = [run for run in results["scenarios"] if run["name"].startswith("client/subscriptions/graceful")]
        self.assertEqual({run["verdict"] for run in listening} - {"not-applicable"}, {"not-exercised"})

    def test_a_fault_is_caught_and_its_rerun_command_catches_it_again(self):
        results = self.judge("client", "--scenario", "*/base64/auto", *official("URL-decodes the state"), status=1)
        self.assertEqual(verdicts(results)["mrtr:retry:echoes-state"], "fail")
        self.mcpspar(*shlex.split(results["scenarios"][0]["rerun"])[1:], status=1)

    def test_going_on_is_success_and_exiting_is_failure(self):
        self.assertEqual(self.run_of("", "check:succeeded(called)")["verdict"], "pass")
        self.assertEqual(self.run_of(REFUSING, "check:failed(called)")["verdict"], "pass")

    def test_calls_with_arguments_go_through_the_context(self):
        ending = 'check:succeeded(called):equal(server:received("tools/call")[1].params.arguments, { x = "ü" })'
        self.assertEqual(self.run_of("", ending, '{ x = "ü" }')["verdict"], "pass")
        self.assertEqual(self.run_of("", ending, '{ x = "ü" }', "basic", status=3)["verdict"], "not-exercised")

    def test_a_driver_that_overlooks_errors_proves_nothing_by_going_on(self):
        for bend, ending in [("", "check:succeeded(called)"), (REFUSING, "check:failed(called)")]:
            with self.subTest(ending):
                self.assertEqual(self.run_of(bend, ending, quirk="careless", status=3)["verdict"], "not-exercised")

    def test_a_check_of_what_the_application_got_is_no_pass(self):
        run = self.run_of("", 'check:succeeded(called):that(called.result.content, "content")', status=3)
        self.assertEqual(run["verdict"], "not-exercised")
        self.assertNotIn("test:own:holds", [finding["id"] for finding in run["findings"]])

    def test_what_the_driver_cannot_do_still_applies(self):
        run = self.run_of("", 't:not_applicable("the driver lacks it")', status=3)
        self.assertEqual(run["verdict"], "not-exercised")

    def test_a_bend_for_one_tool_meets_the_tool_that_the_driver_calls(self):
        bend = 'server:on(function(call) return call.params.name == "test_simple_text" end, rpc.error(-32603))'
        self.assertEqual(self.run_of(bend, "check:failed(called)", quirk="basic")["verdict"], "pass")

    def test_the_driver_is_started_no_more_than_the_chosen_revision_needs(self):
        noting = ["sh", "-c", 'echo "$MCP_CONFORMANCE_PROTOCOL_VERSION" >> starts; exec "$@"', "sh"]
        name = self.scenario("check:succeeded(t.subject:connect(t:server()))")
        driver = ["--official-driver", "--", *noting, *official()[2:]]
        results = self.judge("client", "--scenario", name, "--revision", "2026-07-28", *driver, status=0)
        starts = (self.folder / "starts").read_text().split()
        self.assertEqual([revision for revision in starts if revision != "2026-07-28"], ["2025-11-25"])
        # A baseline's entry may be for any of these, and so must not be taken for stale.
        left_out = ["2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"]
        self.assertEqual(results["selections"][0]["revisions_left_out"], left_out)

    def test_a_shell_command_in_a_project_gets_the_url(self):
        command = shlex.join(official()[2:])
        self.write(
            "mcpspar.yml",
            f"subjects:\n  sdk:\n    role: client\n    official-driver: true\n    command: |-\n      {command}",
        )
        self.mcpspar("run", "--scenario", "client/lifecycle/handshake", "--revision", "2025-11-25", status=0)

    def test_a_driver_that_does_nothing_cannot_be_judged(self):
        for command, cause in [("true", "made no request"), ("false", "exited with status 1")]:
            with self.subTest(command):
                self.assertIn(cause, self.mcpspar("client", "--official-driver", "--", command, status=3).stderr)
