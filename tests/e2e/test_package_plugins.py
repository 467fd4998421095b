"""The pytest plugin and the npm module, under real pytest, Vitest and node:test, and the reports that those write."""

import json
import os
import shutil
import subprocess
from xml.etree import ElementTree

from tests.support import MCPSPAR, ROOT, Case, blocks, tool_python

TOOLS = ROOT / "tests" / "packages"
BROKEN = "lifecycle:envelope:stamped-on-every-request"
UNSEEN = "caching:hints:one-scope-for-all-pages"

# Each runner's example has tests of these names. The text is in the failure.
OUTCOMES = {
    "mock": "passed",
    "scenario": "passed",
    "stdio": "passed",
    "stdio_left_open": "passed",
    "bad_request": BROKEN,
    "bad_request_in_an_earlier_process": BROKEN,
    "no_traffic": "nothing was exercised",
    "never_started": "No client started",
    "killed": "the traffic did not pass",
    "unknown_scenario": "the nearest is",
    "run": "exit status is 1",
    "lifecycle:discover:answered": "--scenario server/lifecycle/discover",
    UNSEEN: "skipped",
}


class Runners(Case):
    def setUp(self):
        super().setUp()
        shutil.copytree(TOOLS / "project", self.folder, dirs_exist_ok=True)
        self.write("mock.lua", blocks("docs/reproducing.md", "lua")[0])
        (self.folder / "node_modules").mkdir()
        shutil.copytree(ROOT / "packages/npm", self.folder / "node_modules/mcpspar")
        (self.folder / "node_modules/vitest").symlink_to(TOOLS / "node_modules/vitest")

    def run_tests(self, *command):
        environment = {**os.environ, "MCPSPAR": MCPSPAR, "TMPDIR": str(self.folder), "NO_COLOR": "1"}
        environment["PYTHONPATH"] = str(ROOT / "packages/python")
        done = subprocess.run(command, cwd=self.folder, env=environment, capture_output=True, text=True, timeout=500)
        self.printed = done.stdout + done.stderr
        self.assertEqual(done.returncode, 1, self.printed)
        outcomes = {}
        # node:test writes colours as they are, which is not XML.
        report = (self.folder / "tests.xml").read_text().replace("\x1b", "")
        for test in ElementTree.fromstring(report).iter("testcase"):
            name = test.get("name").removeprefix("test_").removeprefix("server[").removeprefix("mcpspar server: ")
            failures = [ElementTree.tostring(part, "unicode") for part in test if part.tag in ("failure", "error")]
            outcomes[name.rstrip("]")] = "".join(failures) or ("passed" if test.find("skipped") is None else "skipped")
        for name, wanted in OUTCOMES.items():
            with self.subTest(name):
                self.assertIn(wanted, outcomes[name], outcomes)
                self.assertEqual(wanted == "passed", outcomes[name] == "passed")
        self.mcpspar("gate", *self.folder.glob("kept/*/*/results.json"), "--require", BROKEN, status=0)
        self.assert_gate_reads_the_tags()
        return outcomes

    def assert_gate_reads_the_tags(self):
        run = ["--scenario", "server/lifecycle/discover", "--revision", "2026-07-28", "--circumstances", "none"]
        self.judge("server", *run, "--", MCPSPAR, "internal", "reference", "server", status=0)
        gated = self.mcpspar("gate", "out", "--tests", "tests.xml", "--require", UNSEEN, "--format", "json", status=0)
        effects = json.loads(gated.stdout)["gate"]["own_tests"]["requirements"]
        self.assertEqual(
            {entry["requirement"]: entry["effect"] for entry in effects},
            {UNSEEN: "counted", "caching:hints:present": "failed", "lifecycle:discover:answered": "skipped"},
        )

    def test_pytest(self):
        plugin = ["-p", "mcpspar.plugin", "--strict-markers", "-W", "error"]
        outcomes = self.run_tests(tool_python(), "-B", "-m", "pytest", *plugin, "--junit-xml=tests.xml")
        self.assertTrue(outcomes["bad_request"].startswith("<failure"))
        self.assertIn(BROKEN, outcomes["bad_request_of_a_fixture"])
        self.assertEqual(outcomes["of_a_fixture[lifecycle:discover:answered"], "passed")

    def test_node(self):
        self.write("runner.js", 'export { test } from "node:test";')
        self.run_tests("node", "--test", "--test-reporter=junit", "--test-reporter-destination=tests.xml", "my.test.js")

    def test_vitest(self):
        self.write("runner.js", 'export { test } from "vitest";')
        vitest = TOOLS / "node_modules/vitest/vitest.mjs"
        self.run_tests("node", vitest, "run", "--reporter=junit", "--outputFile=tests.xml", "--testTimeout=100000")
