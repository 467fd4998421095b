"""What was asked for and not judged is no pass, and a folder or a baseline says no more than its run did."""

from tests.support import Case, over_http, reference, subject

SERVER = ["--", *reference("server")]
DISCOVER = ["--scenario", "server/lifecycle/discover"]
MODERN_ONLY = ["--", *subject("weary_server", "99", "forgetful")]


class Asked(Case):
    def test_each_filter_has_to_judge_something(self):
        for arguments, named in [
            (["--scenario", "server/prompts/list"], "--scenario server/prompts/list"),
            (["--profile", "negotiation"], "--profile negotiation"),
            (["--requirement", "lifecycle:discover", "--requirement", "prompts"], "--requirement prompts"),
            (["--revision", "2026-07-28", "--revision", "2025-11-25"], "--revision 2025-11-25"),
        ]:
            with self.subTest(named):
                done = self.mcpspar("server", *DISCOVER, *arguments, *MODERN_ONLY, status=3)
                self.assertIn(f"nothing of {named} was judged", done.stderr)
        self.mcpspar("server", *DISCOVER, *MODERN_ONLY, status=0)

    def test_a_gate_agrees_with_a_run_that_failed_and_left_something_unjudged(self):
        known = "expected: ['lifecycle:discover:answered', 'shape:server:lifecycle']"
        baseline = ["--baseline", self.write("known.yml", known)]
        asked = [*DISCOVER, "--profile", "negotiation", "--", *reference("server", "lists no versions")]
        self.judge("server", *asked, status=1)
        self.assertIn("NOTE  nothing of --profile negotiation was judged", self.last.stdout)
        self.mcpspar("gate", "out", "--out", "gated", status=1)
        for results in ("out", "gated"):
            self.assertIn("--profile negotiation", self.mcpspar("gate", results, *baseline, status=3).stderr)
        self.mcpspar("server", *baseline, *asked, status=3)

    def test_a_stale_entry_does_not_stand_in_for_what_was_not_judged(self):
        lost = "return scenario { run = function(t) t:control(t:client():request('mcpspar/absent')) end }"
        body = 'check:that(t.transport == "stdio", "stdio")'
        asked = ["--scenario", self.scenario(body), "--scenario", self.write("lost.lua", lost)]
        self.judge("server", *asked, *over_http(reference("server")), status=1)
        self.assertIn("NOTE  1 scenario run(s) could not be judged", self.last.stdout)
        self.mcpspar("gate", "out", status=1)

        known = "expected: [{ id: 'test:own:holds', scenario: test.lua }]"
        baseline = ["--baseline", self.write("known.yml", known)]
        self.mcpspar("server", *asked, *baseline, "--out", "stdio", *SERVER, status=3)
        self.assertEqual(len(self.results("stdio")["stale"]), 1)
        self.mcpspar("gate", "out", "stdio", *baseline, "--include", "test.lua", status=3)

    def test_a_required_glob_needs_a_row_for_each_of_its_ids(self):
        rules = """
            requirement "house:tools:new" { level = "MUST", role = "server", summary = "s", since = "2026-07-28",
              on_result = function(check) check:that(true, "anything") end }
            requirement "house:tools:old" { level = "MUST", role = "server", summary = "s", through = "2025-11-25" }
            requirement "house:tools:other" { level = "MUST", role = "client", summary = "s" }
        """
        asked = ["--include", self.write("rules.lua", rules), "--revision", "2026-07-28", *DISCOVER]
        results = self.judge("server", *asked, "--require", "house:*", *SERVER, status=1)
        self.assertEqual([blocker["id"] for blocker in results["gate"]["blockers"]], ["house:tools:old"])
        self.judge("server", *asked, "--require", "house:tools:new", *SERVER, status=0)


class Folder(Case):
    def test_wrong_usage_leaves_no_earlier_pass(self):
        for mistake in (["--scenario", "server/typo"], ["--no-such-option"], ["--baseline", "gone.yml"]):
            with self.subTest(mistake):
                self.judge("server", *DISCOVER, *SERVER, status=0)
                self.mcpspar("server", *mistake, "--out", "out", *SERVER, status=2)
                self.mcpspar("gate", "out", status=3)
                self.assertEqual(list((self.folder / "out").rglob("*.jsonl")), [])

    def test_results_that_were_to_be_read_outlast_wrong_usage(self):
        self.judge("server", *DISCOVER, *SERVER, status=0)
        self.mcpspar("gate", "out", "--out", "out", "--baseline", "gone.yml", status=2)
        self.mcpspar("server", "--against", "out", "--out", "out", "--scenario", "typo", *SERVER, status=2)
        self.mcpspar("gate", "out", "--out", "out", status=0)
        self.mcpspar("check", "out", status=0)

    def test_a_project_that_is_gated_in_place_keeps_its_transcripts(self):
        self.write("mcpspar.yml", f"subjects: {{ one: {{ role: server, command: {reference('server')} }} }}")
        self.judge("run", *DISCOVER, status=0)
        self.mcpspar("gate", "out/results.json", "--out", "out", status=0)
        self.mcpspar("check", "out", status=0)

    def test_it_holds_only_this_runs_transcripts_and_loses_nothing_of_the_users(self):
        self.judge("server", "--scenario", "server/tools/list", *SERVER, status=0)
        self.mcpspar("server", *DISCOVER, "--out", "out/other-run", *SERVER, status=0)
        self.write("out/transcripts/mine.jsonl", "{}")
        (run,) = self.judge("server", *DISCOVER, *SERVER, status=0)["scenarios"]
        left = {str(path.relative_to(self.folder / "out")) for path in (self.folder / "out").rglob("*.jsonl")}
        self.assertEqual(left, {run["transcript"], "other-run/" + run["transcript"], "transcripts/mine.jsonl"})

    def test_a_file_with_a_reports_name_is_not_overwritten(self):
        (self.folder / "out").mkdir()
        for name in ("summary.md", "results.json", "junit.xml", "report.html", "badge.svg"):
            path = self.folder / self.write(f"out/{name}", "mine")
            self.assertIn(name, self.mcpspar("server", *DISCOVER, "--out", "out", *SERVER, status=2).stderr)
            self.assertEqual(path.read_text(), "mine")
            path.unlink()


class Files(Case):
    def test_a_known_requirement_that_breaks_in_another_scenario_blocks(self):
        def judge(failing, *arguments, status):
            body = f'check:succeeded(t:client():request("tools/list")):that(not ("{failing}"):find(case.name), "x")'
            cases = "cases = { a = { name = 'a' }, b = { name = 'b' }, c = { name = 'c' } },"
            own = ["--scenario", self.scenario(body, fields=cases), "--baseline", "known.yml"]
            return self.judge("server", *own, *arguments, *SERVER, status=status)

        judge("ab", "--update-baseline", status=0)
        self.assertIn("scenario:\n  - test.lua/a\n  - test.lua/b\n", (self.folder / "known.yml").read_text())
        judge("abc", status=1)
        self.assertEqual([entry["scenario"] for entry in judge("a", status=1)["stale"]], ["test.lua/b"])
        judge("a", "--update-baseline", status=0)
        judge("ab", status=1)

    def test_a_scenario_of_a_later_official_suite_waives_nothing(self):
        known = self.write("known.yml", "server:\n- not-yet-written")
        results = self.judge("server", *DISCOVER, "--baseline", known, *SERVER, status=0)
        self.assertIn("not-yet-written has no counterpart here", results["notices"][0]["message"])

    def test_a_merge_key_fills_in_what_a_mapping_lacks(self):
        project = f"""
            subjects:
              one: &shared {{ role: server, command: {reference("server")} }}
              two: {{ command: [no-such-program], <<: *shared }}
              three: {{ <<: [*shared] }}
        """
        self.write("mcpspar.yml", project)
        self.mcpspar("run", "one", "three", *DISCOVER, status=0)
        self.assertIn("no-such-program", self.mcpspar("run", "two", *DISCOVER, status=3).stderr)
