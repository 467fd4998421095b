"""What an earlier release wrote still opens, whole. Each folder of tests/stored/ is from the release of that name."""

import json
import os
import shutil

from tests.support import ROOT, Case, verdicts

FILTERS = [
    *("--scenario", "server/lifecycle/discover", "--scenario", "server/lifecycle/unsupported-version/opening"),
    *("--requirement", "lifecycle:version", "--requirement", "lifecycle:discover"),
]
KNOWN = "lifecycle:version:unsupported-32022"


def lost(stored, now, pointer=""):
    """The places where `now` lacks or changes something of `stored`."""
    if isinstance(stored, dict) and isinstance(now, dict):
        kept = stored.keys() - {"tool", "started", "duration_ms"}
        return [place for key in kept for place in lost(stored[key], now.get(key), f"{pointer}/{key}")]
    if isinstance(stored, list) and isinstance(now, list) and len(stored) == len(now):
        return [place for i, pair in enumerate(zip(stored, now)) for place in lost(*pair, f"{pointer}/{i}")]
    return [] if stored == now else [(pointer, stored, now)]


class FirstRelease(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(ROOT / "tests" / "stored" / "0.1.0", self.folder, dirs_exist_ok=True)

    def test_results_are_reported_whole(self):
        again = json.loads(self.mcpspar("report", "gate", "--format", "json", status=1).stdout)
        self.assertEqual(lost(self.results("gate"), again), [])

    def test_shards_merge_and_gate_as_they_did(self):
        self.mcpspar("gate", "shard-1", "shard-2", "--out", "out", status=1)
        self.assertEqual(lost(self.results("gate"), self.results()), [])
        self.assertEqual(len(list((self.folder / "out").rglob("*.jsonl"))), 2)

    def test_transcripts_give_their_verdicts(self):
        (of_server,) = (self.folder / "shard-2").rglob("*.jsonl")
        for path, broken in ((of_server, KNOWN), ("client.jsonl", "mrtr:retry:echoes-state")):
            checked = json.loads(self.mcpspar("check", path, "--format", "json", status=1).stdout)
            self.assertEqual([id for id, verdict in verdicts(checked).items() if verdict == "fail"], [broken])

    def test_a_later_rule_against_the_scripts_own_traffic_hides_nothing(self):
        rule = """requirement "house:results:none" { level = "MUST", role = "server", summary = "s",
          on_result = function(check) check:that(false, "no result") end }"""
        done = self.mcpspar("check", "client.jsonl", "--include", self.write("rule.lua", rule), status=1)
        self.assertIn("mrtr:retry:echoes-state", done.stdout)

    def test_the_project_and_its_baseline_run_as_they_did(self):
        shutil.copy(ROOT / "tests" / "e2e" / "subjects" / "echo_server.py", self.folder)
        baseline = (self.folder / "known.yml").read_bytes()
        environment = {**os.environ, "TOKEN": "0123456789abcdef"}
        self.mcpspar("run", *FILTERS, "--update-baseline", "--out", "out", status=1, env=environment)
        stored, now = self.results("gate"), self.results()
        # It holds a rerun command, which names the program by its path.
        del stored["gate"]["blockers"][0]["advice"]
        for member in ("gate", "counts", "profiles", "strict", "catalogue", "baseline"):
            self.assertEqual(lost(stored[member], now[member]), [], member)
        self.assertEqual((self.folder / "known.yml").read_bytes(), baseline)
