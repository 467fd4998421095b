"""The manual's examples work."""

import json
import re
import subprocess
import sys

from tests.support import MCPSPAR, OWN_REQUIREMENT, ROOT, Case, blocks, listed, over_http, reference

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *(ROOT / "docs").rglob("*.md")]


class Manual(Case):
    def test_each_example_scenario_passes(self):
        examples = blocks("docs/scenarios.md", "lua")
        self.assertEqual(len(examples), 4)
        for example in examples:
            role = re.search(r'role = "(\w+)"', example)[1]
            peer = ["--", *reference(role)] if role == "client" else over_http(reference(role))
            with self.subTest(example):
                results = self.judge(role, "--scenario", self.write("example.lua", example), *peer, status=0)
                self.assertEqual({run["verdict"] for run in results["scenarios"]}, {"pass"})

    def test_the_example_baseline_is_read(self):
        baseline = self.write("known.yml", blocks("docs/baselines.md", "yaml")[0])
        server = reference("server", "checks the version only on discovery")
        self.judge("server", "--baseline", baseline, "--scenario", "*/later/past", "--", *server, status=0)
        self.assertIn("1 known from the baseline", self.last.stdout)

    def test_the_example_project_is_read(self):
        baseline, official = blocks("docs/baselines.md", "yaml")
        (project,) = blocks("docs/options.md", "yaml")
        self.write("known.yml", baseline + official)
        self.write("mcpspar.yml", project)
        (self.folder / "conformance").mkdir()
        self.write("conformance/own.lua", OWN_REQUIREMENT)
        empty = self.write("empty.json", '{"format": 1, "requirements": [], "scenarios": []}')
        self.assertIn("no results are of the subject client", self.mcpspar("gate", empty, status=3).stderr)

    def test_the_example_announcement_is_accepted(self):
        hello = json.dumps(json.loads(blocks("docs/drivers.md", "json")[0]))
        done = self.mcpspar("client", "--", "sh", "-c", 'echo "$0"; read -r command', hello, status=3)
        self.assertEqual(done.stderr, "mcpspar: the driver exited with status 0\n")

    def test_the_readme_shows_a_real_failure(self):
        shown = re.search(r"```\n(FAIL.*)      rerun", (ROOT / "README.md").read_text(), re.DOTALL)[1]
        arguments = ["--scenario", "*/base64/auto", "--transport", "http"]
        self.judge("client", *arguments, "--", *reference("client", "URL-decodes the state"), status=1)
        self.assertIn(shown, self.last.stdout)

    def test_the_generated_pages_are_current(self):
        subprocess.run([sys.executable, "-B", ROOT / "scripts" / "reference.py", "--check", MCPSPAR], check=True)

    def test_the_requirements_scenarios_and_files_that_pages_name_exist(self):
        names = [item["id"] for item in listed("requirements")] + [item["name"] for item in listed("scenarios")]
        areas = "|".join({re.match(r"[\w-]+[:/]", name)[0] for name in names})
        for page in PAGES:
            text = page.read_text()
            for name in re.findall(rf"[` ]((?:{areas})[a-z\d:/-]+)[` \n]", text):
                self.assertTrue(name == "server/discover" or any(n.startswith(name) for n in names), (page, name))
            for path in re.findall(r"[` ]((?:harness|peers|scripts|tests|scenarios)/[\w/.-]*[\w/])[` \n]", text):
                self.assertTrue("/." in path or (ROOT / path).exists(), (page, path))

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for target, anchor in re.findall(r"\]\(([\w/.-]+\.md|(?=#))#?([\w-]*)\)", page.read_text()):
                headings = re.findall(r"(?m)^#+ (.*)", (page.parent / (target or page.name)).read_text())
                anchors = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
                self.assertIn(anchor, ["", *anchors], page)
