"""gate, report and diff, on the results of real runs."""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.support import MCPSPAR, PINNED, Case, over_http, reference, verdicts

ID = "lifecycle:discover:answered"
DISCOVER = ["--scenario", "server/lifecycle/discover"]
GOOD = [*PINNED, "--", *reference("server")]
FAULTY = [*PINNED, "--", *reference("server", "lists no versions")]
PLAIN = [*PINNED, "--", *reference("server", "offers nothing and refuses to listen")]
RUNS = {
    "whole": ["server", *GOOD],
    "part": ["server", *DISCOVER, *GOOD],
    "faulty": ["server", *DISCOVER, *FAULTY],
    "http": ["server", *DISCOVER, *PINNED, *over_http(reference("server"))],
    "other": ["server", *DISCOVER, "--name", "other <b>\x1b[31m", *GOOD],
    "client": ["client", "--scenario", "client/lifecycle/handshake", *PINNED, "--", *reference("client")],
    "nameless": [
        *["client", "--scenario", "client/lifecycle/envelope/auto", "--transport", "http", *PINNED],
        *["--", *reference("client", "stays anonymous")],
    ],
    "plain": ["server", *PLAIN],
    **{f"shard{n}": ["server", "--shard", f"{n}/3", *PLAIN] for n in (1, 2, 3)},
}


def setUpModule():
    scratch = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(scratch.cleanup)
    OnResults.played = Path(scratch.name)


class OnResults(Case):
    """Each of RUNS is played once, by the first test that asks for it."""

    def have(self, *names):
        for name in names:
            if not (self.played / name).exists():
                self.mcpspar(RUNS[name][0], "--out", self.played / name, *RUNS[name][1:])
            shutil.copytree(self.played / name, self.folder / name)

    def gate(self, *arguments, status):
        """Returns the blockers as (kind, id), and leaves the results in self.merged."""
        self.merged = json.loads(self.mcpspar("gate", "--format", "json", *arguments, status=status).stdout)
        self.blockers = self.merged["gate"]["blockers"]
        self.assertEqual(self.merged["gate"]["passed"], status == 0)
        self.assertEqual(not self.blockers, status == 0)
        return [(blocker["kind"], blocker.get("id")) for blocker in self.blockers]


class Rules(OnResults):
    def test_a_failure_in_any_run_blocks(self):
        self.have("faulty", "http")
        self.gate("http/results.json", status=0)
        for order in (["faulty", "http"], ["http", "faulty"]):
            self.assertEqual(self.gate(*order, status=1), [("failure", ID)])
            self.assertIn("--scenario server/lifecycle/discover", self.blockers[0]["advice"])

    def test_coverage_names_what_is_missing_and_how_to_exercise_it(self):
        self.have("part", "whole")
        self.gate("whole", "--min-coverage", "must=100,should=100", status=0)
        blocked = self.gate("part", "--min-coverage", "must=100", status=1)
        must = self.results("part")["coverage"]["MUST"]
        self.assertEqual(blocked, [("coverage", None)])
        self.assertRegex(self.blockers[0]["message"], f"is needed: {must['applicable'] - must['judged']} more$")

        name, options = re.search(r"(\S+): .*a run with (.*)", self.blockers[0]["advice"]).groups()
        self.mcpspar("server", "--out", "more", *options.split(), *GOOD, status=0)
        self.gate("part", "more", "--min-coverage", "must=100", status=1)
        self.assertIn("pass", [row["verdict"] for row in self.merged["requirements"] if row["id"] == name])

    def test_a_gate_that_is_two_short_says_so_once(self):
        self.have("part")
        must = self.results("part")["coverage"]["MUST"]
        asked = f"must={(must['judged'] + 2) * 10000 // must['applicable'] / 100}"
        text = self.mcpspar("gate", "part", "--min-coverage", asked, status=1).stdout
        self.assertEqual(text.count("BLOCK"), 1)
        self.assertRegex(text, r"is needed: 2 more\n      advice    \d+.*\n\n")

    def test_coverage_is_not_rounded_up(self):
        self.have("part")
        must = self.results("part")["coverage"]["MUST"]
        reached = must["judged"] * 10000 // must["applicable"]
        self.gate("part", "--min-coverage", f"MUST={reached / 100}%", status=0)
        self.gate("part", "--min-coverage", f"must={(reached + 1) / 100}", status=1)

    def test_each_role_needs_the_coverage(self):
        self.have("whole", "client")
        self.gate("whole", "client", status=0)
        self.assertEqual(self.merged["role"], "both")
        self.gate("whole", "client", "--min-coverage", "must=60", status=1)
        self.assertEqual({blocker["role"] for blocker in self.blockers}, {"client"})
        self.gate("whole", "--min-coverage", "policy=1", status=1)

    def test_only_a_pass_meets_require(self):
        self.have("part", "faulty", "http")
        self.gate("part", "--require", ID, status=0)
        for unmet in ("mrtr:round:completes", "http:method:unknown-404"):
            self.assertEqual(self.gate("part", "--require", unmet, status=1), [("required", unmet)])
        self.gate("part", "--require", "lifecycle:discover:answerd", status=1)
        self.assertEqual(self.blockers[0]["advice"], f"the nearest is {ID}")

        known = ["--baseline", self.write("known.yml", f"expected: [{ID}]")]
        self.gate("faulty", *known, status=0)
        self.assertEqual(self.gate("faulty", *known, "--require", "*:discover:*", status=1), [("required", ID)])

    def test_what_passed_has_to_pass_still(self):
        self.have("whole", "part", "faulty", "plain", "client")
        self.gate("whole", "--against", "part", status=0)
        for new in ("part", "plain"):
            blocked = self.gate(new, "--against", "whole", status=1)
            self.assertIn(("regression", "mrtr:result:declared-inputs-only"), blocked)
        blocked = self.gate("whole", "--against", "client", status=1)
        self.assertIn(("regression", "lifecycle:handshake:initialize-first"), blocked)
        known = ["--baseline", self.write("known.yml", f"expected: [{ID}]")]
        self.assertEqual(self.gate("faulty", *known, "--against", "part", status=1), [("regression", ID)])

    def test_strict(self):
        self.have("nameless")
        self.gate("nameless", status=0)
        self.assertEqual(self.gate("nameless", "--strict", status=1), [("failure", "lifecycle:envelope:names-client")])

    def test_a_run_takes_the_same_rules_and_its_results_keep_them(self):
        self.have("whole", "client")
        for rule, value in [("--min-coverage", "must=100"), ("--require", "mrtr:round:*"), ("--against", "whole")]:
            with self.subTest(rule):
                self.judge("server", rule, value, *DISCOVER, *GOOD, status=1)
                blocker = "coverage" if rule == "--min-coverage" else "mrtr:round:completes.*was not exercised"
                self.assertRegex(self.last.stdout, "BLOCK " + blocker)
                self.mcpspar("report", "out", status=1)
                self.gate("out", status=1)
                self.gate("out", "whole", status=0)
        self.assertIn("nothing passed", self.mcpspar("server", "--against", "client", *GOOD, status=2).stderr)

    def test_an_entry_is_stale_only_if_no_run_breaks_it(self):
        self.have("faulty", "http")
        known = ["--baseline", self.write("known.yml", f"expected: [{ID}]")]
        self.assertEqual(self.gate("http", *known, status=1), [("stale", ID)])
        self.gate("http", "faulty", *known, "--out", "both", status=0)
        self.assertEqual(verdicts(self.merged)[ID], "fail")
        self.gate("both", status=0)
        self.assertEqual(self.gate("both", "--baseline", self.write("none.yml", ""), status=1), [("failure", ID)])

    def test_the_waiver_of_one_run_does_not_excuse_another(self):
        self.have("faulty")
        self.judge("server", "--baseline", self.write("known.yml", f"expected: [{ID}]"), *DISCOVER, *FAULTY, status=0)
        for order in (["faulty", "out"], ["out", "faulty"]):
            self.assertEqual(self.gate(*order, status=1), [("failure", ID)])


class Merging(OnResults):
    SHARDS = ["shard1", "shard2", "shard3"]

    def test_shards_are_balanced_and_add_up_to_the_run(self):
        def runs(results):
            return sorted((run["name"], run["revision"], run["verdict"]) for run in results["scenarios"])

        self.have("plain", *self.SHARDS)
        played = [sum("rerun" in run for run in self.results(name)["scenarios"]) for name in self.SHARDS]
        self.assertLessEqual(max(played) - min(played), 1)
        self.gate(*reversed(self.SHARDS), status=0)
        whole = self.results("plain")
        self.assertEqual(runs(self.merged), runs(whole))
        for key in ("coverage", "counts", "complete", "filtered", "catalogue"):
            self.assertEqual(self.merged[key], whole[key], key)
        for key in ("id", "revision", "verdict"):
            self.assertEqual(*([row.get(key) for row in one["requirements"]] for one in (self.merged, whole)))
        # A handshake is judged once for each process, so a legacy revision's count depends on the split.
        for row, one in zip(self.merged["requirements"], whole["requirements"]):
            if row["revision"] == "2026-07-28":
                self.assertEqual(row.get("met"), one.get("met"), row["id"])
        counts = [[row.get("met", 0) for row in self.results(name)["requirements"]] for name in self.SHARDS]
        self.assertEqual([row.get("met", 0) for row in self.merged["requirements"]], list(map(sum, zip(*counts))))
        again = self.judge("server", "--shard", "2/3", "-j1", *PLAIN, status=0)
        self.assertEqual(runs(again), runs(self.results("shard2")))

    def test_a_missing_shard_cannot_pass(self):
        self.have(*self.SHARDS)
        blocked = self.gate("shard1", "shard3", "shard3/results.json", "--out", "two", status=3)
        self.assertIn(("missing-shard", None), blocked)
        self.assertIn("lacks shard 2/3", self.blockers[0]["message"])
        self.gate("two", status=3)
        self.mcpspar("report", "shard1", status=3)
        self.judge("server", "--shard", "2/3", "--scenario", "server/lifecycle/unknown-method", *PLAIN, status=0)
        self.assertIn(("missing-shard", None), self.gate("shard1", "out", "shard3", status=3))

    def test_a_shard_leaves_to_the_gate_what_it_cannot_know(self):
        entry = "expected: [{id: jsonrpc:method:unknown-32601, revision: 2026-07-28}]"
        options = ["--baseline", self.write("known.yml", entry), "--require", "jsonrpc:method:*"]
        options += ["--revision", "2026-07-28"]
        for n in range(1, 5):
            arguments = ["--shard", f"{n}/4", "--scenario", "*/unknown-method/*", "--out", n, *options, *GOOD]
            self.mcpspar("server", *arguments, status=0 if n < 4 else 3)
        self.assertEqual(self.gate(1, 2, 3, 4, status=1), [("stale", "jsonrpc:method:unknown-32601")])

    def test_different_subjects_cannot_pass(self):
        self.have("part", "other", "client")
        self.gate("part", "client", "--out", "sdk", status=0)
        self.assertEqual(self.gate("sdk", "other", status=3), [("different-subjects", None)])
        done = self.mcpspar("gate", "part", "other", status=3)
        self.assertNotIn("\x1b", done.stdout + done.stderr)

    def test_results_that_judged_nothing_or_broke_cannot_pass(self):
        self.have("part")
        empty = self.write("empty.json", '{"format": 1, "requirements": [], "scenarios": []}')
        self.gate(empty, status=3)
        self.assertEqual(self.gate("part", empty, status=3), [("empty", None)])
        for arguments in ([*PINNED, "--", "false"], ["--scenario", self.scenario("error('broken')"), *GOOD]):
            self.judge("server", *arguments, status=3)
            self.gate("part", "out", status=3)

    def test_a_run_that_judged_nothing_says_why(self):
        self.judge("server", *DISCOVER, "--", *reference("server", "is legacy only"), status=3)
        self.assertIn(f"nothing was judged; in {DISCOVER[1]}, the subject does not speak revision", self.last.stderr)

    def test_a_run_that_is_stopped_leaves_no_pass_behind(self):
        self.have("part")
        # The subject has started, and so has the run, once it has opened the FIFO.
        os.mkfifo(self.folder / "started")
        silent = ["sh", "-c", "echo >started; cat >/dev/null"]
        for how in (signal.SIGINT, signal.SIGKILL):
            with self.subTest(how):
                shutil.copytree(self.folder / "part", self.folder / "out", dirs_exist_ok=True)
                command = [MCPSPAR, "server", "--out", "out", *PINNED, "--", *silent]
                with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL) as run:
                    (self.folder / "started").read_text()
                    run.send_signal(how)
                self.assertIs(self.results("out")["complete"], False)
                self.assertIn("not ok", (self.folder / "out" / "results.tap").read_text())
                self.assertIn(("incomplete", None), self.gate("part", "out", status=3))
                self.assertIn("nothing to compare", self.mcpspar("gate", "part", "--against", "out", status=2).stderr)

    def test_bad_results_are_named(self):
        self.have("part")
        text = (self.folder / "part" / "results.json").read_text()
        (self.folder / "windows.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
        self.gate("windows.json", status=0)
        for content, cause in [
            ("\n".join(text.splitlines()[:7]), ":7: this is not JSON"),
            ("[]", ": these are not mcpspar's results"),
            (text.replace('"format":\t1', '"format": 2'), ': "format" is not 1'),
            (text.replace('"not-applicable",', '"fine",'), ': row 1 of "requirements" has no valid "verdict"'),
            (text.replace('"2026-07-28"', '"\\u001b[2J"'), ': row 1 of "requirements" has no valid "revision"'),
        ]:
            with self.subTest(cause):
                done = self.mcpspar("gate", self.write("bad.json", content), status=2)
                self.assertIn("bad.json" + cause, done.stderr)
        self.assertIn("./results.json: No such file", self.mcpspar("report", ".", status=2).stderr)

    def test_report_writes_every_format_again_with_the_transcripts(self):
        self.have("faulty", "part")
        self.mcpspar("report", "faulty", "part", "--out", "out", status=1)
        self.assertEqual(*({path.name for path in (self.folder / name).iterdir()} for name in ("out", "part")))
        runs = self.results("out")["scenarios"]
        self.assertEqual([run["verdict"] for run in runs], ["fail", "pass"])
        self.assertEqual([self.transcript(run)[0]["scenario"] for run in runs], ["server/lifecycle/discover"] * 2)
        self.assertNotEqual(*map(self.transcript, runs))
        self.mcpspar("report", "out", "--out", "out", status=1)
        self.assertEqual(self.transcript(self.results("out")["scenarios"][0])[-1]["event"], "finish")
        self.mcpspar("report", "part", "--out", "/dev/null/out", status=3)

    def test_report_copies_nothing_from_outside_the_results(self):
        self.have("part")
        results = self.results("part")
        results["scenarios"][0]["transcript"] = "transcripts/../../" + self.write("private.jsonl", "{}")
        self.write("part/results.json", json.dumps(results))
        self.mcpspar("report", "part", "--out", "deep/out", status=0)
        self.assertEqual(list((self.folder / "deep").rglob("private*")), [])
        self.assertNotIn("transcript", self.results("deep/out")["scenarios"][0])

    def test_report_lays_subjects_side_by_side(self):
        self.have("part", "http", "other")
        self.mcpspar("report", "part", "other", "http", "--out", "out", status=0)
        subjects = [self.results(path.parent) for path in sorted((self.folder / "out").glob("*/results.json"))]
        self.assertEqual([len(results["scenarios"]) for results in subjects], [2, 1])
        self.assertEqual(len(list((self.folder / "out").glob("*/transcripts/**/*.jsonl"))), 3)

    def test_diff(self):
        def changes(old, new, rows):
            listed = json.loads(self.mcpspar("diff", old, new, "--format", "json", status=0).stdout)[rows]
            return [(row.get("id", row.get("name")), row["change"], row["old"], row["new"]) for row in listed]

        self.have("part", "faulty", "plain", "other")
        self.assertEqual(changes("part", "faulty", "requirements"), [(ID, "regressed", "pass", "fail")])
        self.assertEqual(changes("faulty", "part", "scenarios"), [(DISCOVER[1], "improved", "fail", "pass")])
        handshake = "server/lifecycle/handshake"
        self.assertIn((handshake, "added", "absent", "pass"), changes("part", "plain", "scenarios"))
        self.assertIn((handshake, "regressed", "pass", "absent"), changes("plain", "part", "scenarios"))
        self.assertRegex(self.mcpspar("diff", "part", "faulty").stdout, f"regressed +{ID} .* pass -> fail\n")
        same = self.mcpspar("diff", "part", "other", status=0).stdout
        self.assertIn("other <b>\\u001b[31m", same)
        self.assertIn("0 requirement(s) and 0 scenario run(s) changed", same)
