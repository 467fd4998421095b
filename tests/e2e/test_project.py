"""mcpspar.yml, a project's own files, and pinning the catalogue."""

import json
import os
import shlex

from tests.support import PINNED, URL, Case, reference, verdicts

ID = "lifecycle:discover:answered"
GOOD = reference("server")
ONLY = ["--requirement", ID, *PINNED]
SUBJECTS = f"""\
subjects:
  stdio:
    role: server
    command: {json.dumps(reference("server", "lists no versions"))}
  http:
    role: server
    url: {URL}
    start: exec {shlex.join(GOOD)} {{port}}
"""
OWN_RULE = """
requirement "own:results:none" {
  level = "MUST", role = "server", summary = "No request gets a result.",
  on_result = function(check) check:that(false, "no result") end,
}
"""


class Project(Case):
    def run_project(self, *arguments, status, **options):
        self.last = self.mcpspar(*arguments, "--format", "json", status=status, **options)
        return json.loads(self.last.stdout)

    def test_the_subjects_are_gated_as_one(self):
        self.write("mcpspar.yml", f"baseline: known.yml\nout: out\n{SUBJECTS}")
        self.write("known.yml", f"expected: [{ID}]")
        results = self.run_project("run", *ONLY, status=0)
        runs = results["scenarios"]
        self.assertEqual([(run["transport"], run["verdict"]) for run in runs], [("http", "pass"), ("stdio", "fail")])
        self.assertEqual([self.transcript(run)[0]["transport"] for run in runs], ["http", "stdio"])
        self.run_project("server", *ONLY, "--baseline", self.write("none.yml", ""), status=1)

    def test_an_entry_for_a_subject_that_was_not_run_is_kept(self):
        self.write("mcpspar.yml", f"baseline: known.yml\n{SUBJECTS}")
        self.write("known.yml", f"expected: [{ID}]")
        self.run_project("run", "http", *ONLY, "--update-baseline", "--out", "http", status=0)
        self.assertEqual((self.folder / "known.yml").read_text(), f"expected: [{ID}]")
        self.assertIn("no results are of the subject stdio", self.mcpspar("gate", "http", status=3).stderr)
        self.judge("server", *ONLY, "--", *GOOD, status=0)
        self.assertEqual(len(self.run_project("gate", "http", "out", status=1)["stale"]), 1)

    def test_shards_of_a_project_meet_its_thresholds_together(self):
        client = f"  client: {{role: client, command: {json.dumps(shlex.join(reference('client')))}}}\n"
        rules = "catalogue: 1\nmin-coverage: {must: 100}\nrevisions: 2025-11-25"
        self.write("mcpspar.yml", f"{rules}\n{SUBJECTS}{client}")
        for n in (1, 2):
            self.mcpspar("run", "--shard", f"{n}/2", "--out", n, status=0)
        results = self.run_project("gate", 1, 2, status=0)
        self.assertEqual((results["role"], results["gate"]["rules"]), ("both", {"min_coverage": {"MUST": 10000}}))
        self.assertIn("lacks shard 2/2", self.mcpspar("gate", 1, status=3).stderr)

    def test_own_files_count_like_built_in_ones_and_lie_beside_the_file(self):
        (self.folder / "ci").mkdir()
        self.write("ci/rule.lua", OWN_RULE)
        self.scenario("check:that(true, 'truth')", name="ci/case.lua")
        project = f"include: '*.lua'\nsubjects:\n  one: {{role: server, command: {json.dumps(GOOD)}}}"
        config = ["--config", self.write("ci/project.yml", project)]
        results = self.run_project("run", *config, *PINNED, "--revision", "2026-07-28", "--out", "own", status=1)
        expected = {"own:results:none": "fail", "test:own:holds": "pass", ID: "pass"}
        self.assertEqual({name: verdicts(results)[name] for name in expected}, expected)
        self.mcpspar(*shlex.split(results["gate"]["blockers"][0]["advice"].split("with: ")[1])[1:], status=1)
        self.mcpspar("gate", "own", "--baseline", self.write("known.yml", "expected: [own:results:none]"), status=0)

        self.judge("server", *ONLY, "--", *GOOD, status=0)
        self.assertIn("no run included ci/rule.lua", self.mcpspar("gate", *config, "out", status=3).stderr)
        self.write("mcpspar.yml", "profiles: negotiation")
        self.assertIn("no run had the profile negotiation", self.mcpspar("gate", "out", status=3).stderr)

    def test_a_header_comes_from_the_environment_and_is_not_written(self):
        self.write("mcpspar.yml", SUBJECTS + "    headers:\n      X-Key: key ${KEY}\n")
        self.assertIn("mcpspar.yml:10: the environment has no variable KEY", self.mcpspar("run", status=2).stderr)
        self.judge("run", "http", *ONLY, env={**os.environ, "KEY": "hush-hush"}, status=0)
        self.assertRegex(self.written(), r"X-Key: \[redacted:[0-9a-f]{8}\]")
        self.assertNotIn("hush-hush", self.written())

    def test_as_windows_saves_it(self):
        for encoding in ("utf-8-sig", "utf-16"):
            (self.folder / "mcpspar.yml").write_text(f"strict: Yes\n{SUBJECTS}", encoding=encoding, newline="\r\n")
            self.assertTrue(self.run_project("run", "stdio", *ONLY, status=1)["strict"])

    def test_mistakes_are_named_with_their_line(self):
        one = "subjects:\n  one:\n    role: server\n"
        for text, cause in [
            ("strict: true\nbasline: x", ':2: unknown key "basline"; a project has subjects, '),
            (one + "    comand: x", ':4: unknown key "comand"; a subject has command, '),
            ("min-coverage:\n  must: 100\n  shall: 1", ':3: "min-coverage" takes a percentage for must'),
            ("min-coverage:\n  must: all", ':2: "min-coverage" takes a percentage'),
            ("strict: maybe", ':1: "strict" takes true or false'),
            ("#\ntimeout: soon", ':2: "timeout" takes a duration'),
            ("baseline: [a, b]", ':1: "baseline" takes one value'),
            ("#\nprofiles: [negotiate]", ':2: unknown profile "negotiate"'),
            ("require: [discover:answerd]", ':1: no requirement is named "discover:answerd"'),
            ("catalogue: 999", ":1: version 999 of the catalogue is pinned"),
            ("include:\n- gone/*.lua", ':2: no file matches "gone/*.lua"'),
            ("subjects: [a]", ':1: "subjects" maps a name'),
            ("subjects:\n  one: {command: x}", ':2: one needs "role: client"'),
            ("subjects:\n  ../up: {role: server, command: x}", ":2: a subject's name has only"),
            (one, ':2: one needs either a "url" or a "command"'),
            (one + "    url: nowhere", ":2: --url takes an http://"),
            ("subjects:\n\tone: x", ":2: found character that cannot start any token; indent with spaces"),
            ("strict: true", " has no subject to judge"),
        ]:
            with self.subTest(text):
                self.write("mcpspar.yml", text)
                self.assertIn("mcpspar.yml" + cause, self.mcpspar("run", status=2).stderr)
        self.write("mcpspar.yml", SUBJECTS)
        self.assertIn('no subject "htp"; there are stdio, http', self.mcpspar("run", "htp", status=2).stderr)


class Pinning(Case):
    LATER = "shape:server:lifecycle"

    def test_what_came_after_the_pinned_version_is_not_judged(self):
        own = 'requirement "own:always:counts" { level = "MUST", role = "server", summary = "It counts." }'
        arguments = ["--include", self.write("own.lua", own), "--revision", "2026-07-28"]
        arguments += ["--scenario", "server/lifecycle"]
        arguments += ["--baseline", self.write("known.yml", f"expected: [{ID}]")]
        arguments += ["--", *reference("server", "lists no versions")]
        latest = self.judge("server", *arguments, status=1)
        (self.folder / "out").rename(self.folder / "latest")
        pinned = self.judge("server", *PINNED, *arguments, status=0)

        self.assertGreater(int(latest["catalogue"]["version"]), 1)
        self.assertEqual(pinned["catalogue"]["version"], "1")
        self.assertEqual(verdicts(latest)[self.LATER], "fail")
        self.assertNotIn(self.LATER, verdicts(pinned))
        self.assertIn("own:always:counts", verdicts(pinned))
        names = [{run["name"] for run in results["scenarios"]} for results in (latest, pinned)]
        self.assertLess(names[1], names[0])
        self.assertIn("of the catalogue, and the rest by 1", self.mcpspar("gate", "out", "latest", status=3).stderr)
        self.assertIn("is pinned", self.mcpspar("gate", "latest", "--catalogue", "1", status=3).stderr)
