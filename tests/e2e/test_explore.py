"""Generated conversations: what they find is shrunk to a scenario that fails in the same way."""

import json
import os
import re

from tests.support import Case, over_http, reference, subject

MODERN = "2026-07-28"
SWAPS = "keeps the arguments of a prompt in a global"
OWN = "jsonrpc:response:answers-own-request"
# Shrinking has a limit in timeouts, which a busy machine must not reach.
UNHURRIED = ["--revision", MODERN, "--timeout", "60s"]
# One short conversation, and a fault that it shows at once.
ONE = ["--scenario", "server/explore/seed-0/1", "--revision", MODERN]
UNTYPED = ["--", *reference("server", "omits resultType from one listing")]


def broken(results):
    return {row["id"] for row in results["requirements"] if row["verdict"] in ("fail", "warn")}


def generated(results):
    return [run for run in results["scenarios"] if "/explore/seed-" in run["name"]]


def only(role, *names):
    return [word for name in names or [""] for word in ("--scenario", f"{role}/explore/{name}".rstrip("/"))]


class Exploring(Case):
    def found(self):
        return sorted((self.folder / "out" / "found").glob("*.lua"))

    def assert_shrinks(self, role, requirement, most_lines, command):
        """Returns the steps of the first scenario, which fails by itself as the conversation did."""
        results = self.judge(role, *only(role), *UNHURRIED, *command, status=1)
        self.assertEqual(broken(results), {requirement})
        notice = next(notice for notice in results["notices"] if notice["kind"] == "found")
        path = f"out/found/{requirement.replace(':', '-')}.lua"
        self.assertIn(f"shrinks to these steps; saved as {path}", notice["message"])
        self.assertLessEqual(len(notice["steps"].splitlines()), most_lines, notice["steps"])
        self.assertIn(f"--scenario {path}", notice["rerun"])
        self.assertEqual(broken(self.judge(role, "--scenario", path, *command, status=1)), {requirement})
        return notice["steps"]

    def requests(self, run):
        """The whole ones, without their ids, and without the polls whose number depends on the clock."""
        events = [event for event in self.transcript(run) if event["event"] == "data" and event["from"] == "client"]
        texts = [event.get("text", "") for event in events]
        return [
            re.sub(r'"id":"?\d+"?,', "", text)
            for text in texts
            if text.startswith("{") and text.endswith("}\n") and not re.search("tasks/|slow_tool|/cancelled", text)
        ]

    def test_answers_that_cross_are_shrunk_to_two_requests(self):
        steps = self.assert_shrinks("server", OWN, 12, command=over_http(reference("server", SWAPS)))
        self.assertEqual(steps.count(':send("prompts/get"'), 2, steps)
        self.judge("server", "--scenario", self.found()[0], *over_http(reference("server")), status=0)

    def test_a_fault_that_counts_is_shrunk_to_a_loop(self):
        command = ["--", *reference("server", "leaves resultType out of the 40th tool call in a process")]
        steps = self.assert_shrinks("server", "jsonrpc:result:states-type", 8, command=command)
        self.assertIn("for _ = 1, 40 do", steps)

    def test_a_server_that_dies_is_started_again(self):
        command = over_http(reference("server", "exits when an argument has a character beyond the first plane"))
        self.assertIn("\U0001f426", self.assert_shrinks("server", "jsonrpc:request:answered", 10, command=command))

    def test_a_client_is_shrunk_too(self):
        fault = "refuses to get a prompt once two calls have been cancelled"
        command = ["--transport", "http", "--", *reference("client", fault)]
        results = self.judge("client", *only("client"), *UNHURRIED, *command, status=1)
        steps = results["notices"][0]["steps"]
        self.assertEqual(steps.count(":cancel("), 2, steps)
        self.assertLessEqual(len(steps.splitlines()), 9, steps)
        again = self.judge("client", "--scenario", self.found()[0], *command, status=1)
        self.assertEqual(broken(again), broken(results))

    def test_the_seed_alone_decides_the_conversations(self):
        def conversations(*arguments):
            command = ["--timeout", "60s", "--", *reference("server")]
            results = self.judge("server", *only("server", "seed-9/2"), *arguments, *command, status=0)
            return {(run["name"], run["revision"]): self.requests(run) for run in generated(results)}

        first = conversations("--explore", 5, "--seed", 7, "--jobs", 1)
        self.assertEqual(first, conversations("--explore", 5, "--seed", 7, "--jobs", 4))
        self.assertEqual(len({json.dumps(texts) for texts in first.values()}), 6)
        self.assertEqual([revision for _, revision in first].count(MODERN), 3)
        ((name, alone),) = conversations().items()
        self.assertEqual(alone, first[name])

    def test_the_reference_peers_pass_and_check_agrees(self):
        for role, command in (("server", over_http(reference("server"))), ("client", ["--", *reference("client")])):
            results = self.judge(role, *only(role), "--explore", 12, "--seed", 3, *command, status=0)
            self.assertEqual([run["verdict"] for run in generated(results)], ["pass"] * 12)
            self.assertEqual((broken(results), self.found()), (set(), []))
            self.mcpspar("check", *(self.folder / "out" / "transcripts").iterdir(), status=0)

    def test_a_project_can_ask_for_them_and_a_pinned_catalogue_has_no_mix(self):
        subjects = json.dumps({"one": {"role": "server", "command": reference("server")}})
        self.write("mcpspar.yml", f"explore: 2\nseed: 5\ncatalogue: 1\nsubjects: {subjects}\n")
        self.mcpspar("run", "--out", "out", status=0)
        names = [run["name"] for run in self.results()["scenarios"] if "explore" in run["name"]]
        self.assertEqual(names, ["server/explore/seed-5/1", "server/explore/seed-5/2"])

    def test_without_out_the_steps_are_printed_and_nothing_is_written(self):
        done = self.mcpspar("server", *ONE, *UNTYPED, status=1)
        self.assertRegex(done.stdout, r"FOUND .*with --out it is saved.*\n +\| .*checked:client")
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_out_loses_only_the_scenarios_that_are_still_its_own(self):
        self.judge("server", *ONE, *UNTYPED, status=1)
        (edited,) = self.found()
        edited.write_text(edited.read_text() + "-- mine\n")
        self.judge("server", *ONE, *UNTYPED, status=1)
        self.assertEqual(len(self.found()), 2)
        self.judge("server", *ONE, "--", *reference("server"), status=0)
        self.assertEqual(self.found(), [edited])
        self.assertTrue(edited.read_text().endswith("-- mine\n"))

    def test_what_a_baseline_knows_is_not_shrunk(self):
        command = [*ONE, "--baseline", "known.yml"]
        self.judge("server", *command, "--update-baseline", *UNTYPED, status=0)
        self.assertIn("server/explore/seed-0/", (self.folder / "known.yml").read_text())
        self.judge("server", *command, *UNTYPED, status=0)
        self.assertEqual(self.found(), [])

    def test_a_conversation_may_outlast_the_deadline_of_a_scenario(self):
        command = ["--call", "look", "--timeout", "500ms", "--", *subject("forgetful_server", "slow")]
        (run,) = generated(self.judge("server", *only("server", "seed-0/1"), *command, status=0))
        self.assertEqual(run["verdict"], "pass")
        self.assertGreater(run["duration_ms"], 3000)

    def test_what_was_asked_for_and_not_played_is_no_pass(self):
        command = ["--explore", 2, "--revision", "2025-11-25", "--", *reference("server", "is modern only")]
        self.assertIn("nothing of --explore was judged", self.mcpspar("server", *command, status=3).stderr)
        self.assertIn("--seed goes with --explore", self.mcpspar("server", "--seed", 1, "--", "x", status=2).stderr)


class Safety(Case):
    def calls(self, *arguments):
        log = self.folder / "calls"
        log.write_text("")
        command, env = reference("server", "has only ordinary tools"), {**os.environ, "TOOL_CALLS": str(log)}
        self.judge("server", *only("server"), *arguments, "--", *command, status=0, env=env)
        # Empty arguments may be left out.
        return [(*json.loads(line), {})[:2] for line in log.read_bytes().splitlines()]

    def test_no_tool_is_called_unless_it_is_named(self):
        self.assertEqual(self.calls("--explore", 10), [])

    def test_the_mix_calls_only_what_is_named_and_only_reads(self):
        calls = self.calls("--call", "erase", "--call", "look")
        self.assertEqual({json.dumps(call) for call in calls}, {'["look", {}]'})

    def test_explore_draws_arguments_but_never_changes_those_that_were_given(self):
        calls = self.calls("--explore", 6, "--call", "erase", "--call", 'look={"at":1}', "--call", 'greet={"a":1}')
        self.assertEqual({name for name, _ in calls}, {"erase", "look"})
        self.assertEqual({json.dumps(given) for name, given in calls if name == "look"}, {'{"at": 1}'})
        self.assertGreater(len({given["path"] for name, given in calls if name == "erase"}), 10)

    def test_what_is_excluded_is_never_used(self):
        excluded = [f"--exclude={glob}" for glob in ("test://template/*", "test://static-text", "test_prompt_with_*")]
        results = self.judge("server", *only("server"), "--explore", 8, *excluded, "--", *reference("server"), status=0)
        self.assertEqual({run["verdict"] for run in results["scenarios"]}, {"pass"})
        events = [event for run in results["scenarios"] for event in self.transcript(run)]
        sent = "".join(event.get("text", "") for event in events if event.get("from") == "client")
        self.assertIn("test://static-binary", sent)
        self.assertNotRegex(sent, "test://template/|test://static-text|test_prompt_with_")

    def test_credentials_stay_out_of_what_is_found(self):
        secret = "hunter2-hunter2-hunter2"
        call = ["--call", f'look={{"api_key":"{secret}"}}']
        command = ["--", *subject("forgetful_server")]
        results = self.judge("server", *only("server"), "--timeout", "60s", *call, *command, status=1)
        self.assertIn('checked:given("look")', results["notices"][0]["steps"])
        self.assertNotIn(secret, self.written())
        (path,) = (self.folder / "out" / "found").iterdir()
        self.assertEqual(broken(self.judge("server", "--scenario", path, *call, *command, status=1)), broken(results))
