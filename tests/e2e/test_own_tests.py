"""gate --tests. The reports of real pytest, Vitest and node:test runs are read in test_package_plugins.py."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import quoteattr

from tests.support import MCPSPAR, Case, listed, reference

PASSED = "lifecycle:discover:answered"
UNSEEN = "caching:hints:one-scope-for-all-pages"
OWN = 'requirement "house:keys:rotated" { level = "MUST", role = "server", summary = "Keys are rotated." }\n'


def case(requirement, inside="", name="a test", attributes=""):
    tag = f'<properties><property name="requirement" value={quoteattr(requirement)}/></properties>'
    return f"<testcase name={quoteattr(name)} {attributes}>{tag}{inside}</testcase>"


class OwnTests(Case):
    @classmethod
    def setUpClass(cls):
        cls.runs = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.runs)
        narrow = ["--scenario", "server/lifecycle/discover", "--revision", "2026-07-28", "--circumstances", "none"]
        for name, fault in (("good", ""), ("bad", "has no discovery")):
            command = [MCPSPAR, "server", *narrow, "--out", cls.runs / name, "--", *reference("server", fault)]
            subprocess.run(command, stdout=subprocess.DEVNULL)
        cls.rows = json.loads((cls.runs / "good/results.json").read_text())["requirements"]
        cls.hidden = next(row["id"] for row in cls.rows if row.get("unobservable") and row["level"] == "MUST")

    def gate(self, cases, *arguments, status, run="good"):
        """Returns the effect of the tests on each requirement."""
        self.write("tests.xml", f"<testsuites><testsuite name='mine'>{cases}</testsuite></testsuites>")
        return self.gate_file(*arguments, status=status, run=run)

    def gate_file(self, *arguments, status, run="good"):
        self.last = self.mcpspar(
            "gate", self.runs / run, "--tests", "tests.xml", "--format", "json", *arguments, status=status
        )
        self.gated = json.loads(self.last.stdout)
        return {entry["requirement"]: entry["effect"] for entry in self.gated["gate"]["own_tests"]["requirements"]}

    def test_a_passing_test_meets_require_and_changes_no_verdict(self):
        for requirement in (UNSEEN, self.hidden):
            self.mcpspar("gate", self.runs / "good", "--require", requirement, status=1)
            self.assertEqual(self.gate(case(requirement), "--require", requirement, status=0), {requirement: "counted"})
            self.assertEqual(*({row["id"]: row for row in rows} for rows in (self.gated["requirements"], self.rows)))

    def test_coverage_is_met_by_the_last_test_and_not_before(self):
        lacking = [row["id"] for row in self.rows if (row["level"], row["verdict"]) == ("MUST", "not-exercised")]
        self.gate("".join(map(case, lacking)), "--min-coverage", "must=100", status=0)
        self.assertLess(self.gated["coverage"]["MUST"]["judged"], self.gated["coverage"]["MUST"]["applicable"])
        padding = "".join(map(case, [self.hidden, PASSED, lacking[1], "no:such:id"]))
        self.gate("".join(map(case, lacking[1:])) + padding, "--min-coverage", "must=100", status=1)
        (blocker,) = self.gated["gate"]["blockers"]
        self.assertIn("needed: 1 more", blocker["message"])
        self.assertIn(f"such as {lacking[0]}: ", blocker["advice"])

    def test_what_did_not_pass_never_counts(self):
        for effect, cases in [
            ("failed", case(UNSEEN, "<failure/>")),
            ("failed", case(UNSEEN, "<error/>")),
            ("failed", case(UNSEEN) + case(UNSEEN, "<failure/>") + case(UNSEEN)),
            ("failed", case(UNSEEN, "<flakyFailure/>")),
            ("failed", case(UNSEEN, attributes='status="fail"')),
            ("failed", f"<testsuite>{case(UNSEEN)}</testsuite><error message='afterAll'/>"),
            ("failed", case(UNSEEN) + f"<testsuite name='[requirement={UNSEEN}]' failures='1'/>"),
            ("skipped", case(UNSEEN, '<skipped type="pytest.xfail"/>')),
            ("skipped", case(UNSEEN, attributes='status="notrun"')),
            ("skipped", case(UNSEEN, attributes='status="run" result="suppressed"')),
            ("skipped", f"<testsuite name='[requirement={UNSEEN}]'><testcase name='a'/></testsuite>"),
        ]:
            with self.subTest(cases):
                self.assertEqual(self.gate(cases, "--require", UNSEEN, status=1), {UNSEEN: effect})

    def test_a_failed_test_blocks_what_is_required_even_if_mcpspar_saw_nothing_wrong(self):
        for requirement in (PASSED, self.hidden):
            self.gate(case(requirement, "<failure/>"), "--require", requirement, status=1)
        self.gate(case(self.hidden, "<skipped/>"), "--require", self.hidden, status=1)
        self.gate(case(PASSED, "<skipped/>"), "--require", PASSED, status=0)

    def test_no_test_outweighs_a_failure_even_a_known_one(self):
        self.assertEqual(self.gate(case(PASSED), status=1, run="bad"), {PASSED: "overruled"})
        known = ["--baseline", "known.yml"]
        self.gate(case(PASSED), *known, "--update-baseline", status=0, run="bad")
        self.gate(case(PASSED), *known, "--require", PASSED, status=1, run="bad")

    def test_an_unknown_id_is_named_and_an_own_one_counts_once_it_is_declared(self):
        own = "house:keys:rotated"
        effects = self.gate(case(own) + case(UNSEEN[:-1]), "--require", own, status=1)
        self.assertEqual(effects, {own: "unknown", UNSEEN[:-1]: "unknown"})
        self.assertIn(f"the nearest is {UNSEEN}", self.last.stdout)
        declared = ["--include", self.write("own.lua", OWN), "--require", "house"]
        self.assertEqual(self.gate(case(own), *declared, status=0), {own: "counted"})
        self.assertEqual(self.gate(case(PASSED), *declared, status=1), {PASSED: "unneeded"})

    def test_a_tag_holds_only_for_the_role_and_revision_that_it_names(self):
        of_clients = next(item["id"] for item in listed("requirements") if item["roles"] == ["client"])
        tags = [f"{UNSEEN}@client", f"{UNSEEN}@2025-11-25", of_clients]
        self.assertEqual(self.gate(case(", ".join(tags)), "--require", UNSEEN, status=1),
                         dict.fromkeys(tags, "inapplicable"))
        narrow = f"{UNSEEN}@server@2026-07-28"
        self.gate(case(narrow), "--require", UNSEEN, status=0)
        self.gate(case(narrow) + case(UNSEEN, "<failure/>"), "--require", UNSEEN, status=1)

    def test_each_way_to_write_a_report_reads_alike(self):
        suite = f"<testsuite>\r\n{case(UNSEEN, name='é')}\r\n</testsuite>"
        declared = '<?xml version="1.0" encoding="%s"?>' + suite
        for text in [
            suite.encode("utf-8-sig"),
            (declared % "UTF-16").encode("utf-16"),
            (declared % "ISO-8859-1").encode("latin-1"),
            f"<testsuites xmlns='urn:x'>{'<testsuite>' * 400}{suite}{'</testsuite>' * 400}</testsuites>".encode(),
            f"<testsuites><testcase name='é [requirement={UNSEEN}]'/><!-- \x1b[31m --></testsuites>".encode(),
            f"<testsuite><testcase name='é'><properties><property name='requirement'> {UNSEEN}\n</property>"
            f"</properties><system-out>{'x' * 11_000_000}</system-out></testcase></testsuite>".encode(),
        ]:
            with self.subTest(text[:80]):
                (self.folder / "tests.xml").write_bytes(text)
                self.gate_file("--require", UNSEEN, status=0)
                self.assertEqual(self.gated["gate"]["own_tests"]["requirements"][0]["tests"], ["é"])

    def test_a_file_that_is_no_report_is_refused_with_the_cause(self):
        entity = f"<!DOCTYPE testsuite [<!ENTITY e '{UNSEEN}'>]><testsuite><testcase name='[requirement=&e;]'/>"
        for text, cause in [
            ("", "tests.xml:1: this is not XML"),
            (f"<testsuite>\n{case(UNSEEN)}", "tests.xml:2: this is not XML"),
            (entity + "</testsuite>", "this is not XML"),
            ("<html/>", "this is not JUnit"),
        ]:
            self.write("tests.xml", text)
            self.assertIn(cause, self.mcpspar("gate", self.runs / "good", "--tests", "tests.xml", status=2).stderr)
        self.assertIn("No such file", self.mcpspar("gate", self.runs / "good", "--tests", "no.xml", status=2).stderr)

    def test_every_report_shows_them_apart_and_keeps_them_for_later(self):
        name = "pages <b>\n::error Authorization: Bearer abcdef0123456789"
        cases = case(UNSEEN, name=name) + case(PASSED, "<error/>")
        self.gate(cases, "--require", UNSEEN, "--out", "first", status=0)
        (self.folder / "tests.xml").unlink()
        text = self.mcpspar("report", "first", "first", "--out", "out", status=0).stdout
        self.assertRegex(text, rf"\nTEST  failed +{PASSED} .*\nTEST  counted +{UNSEEN}  \(pages <b>\\n::error")
        self.assertRegex(text, r"\nOwn tests +1 counted, 1 failed; coverage with them is MUST \d+/\d+")
        for report in (self.folder / "out").glob("*.*"):
            with self.subTest(report.name):
                self.assertRegex(report.read_text(), "own[ _]tests")
                self.assertNotIn("abcdef0123456789", report.read_text())
        suite = ElementTree.parse(self.folder / "out/junit.xml").find("testsuite[@name='server.own-tests']")
        self.assertEqual((suite.get("tests"), suite.get("skipped")), ("2", "1"))
        self.write("tests.xml", "<testsuite/>")
        replaced = self.mcpspar("gate", "out", "--tests", "tests.xml", status=1).stdout
        self.assertIn("0 counted, since no test names a requirement", replaced)

    def test_the_projects_file_names_reports_for_a_run(self):
        self.write("own.lua", OWN)
        self.write("unit.xml", f"<testsuite>{case('house:keys:rotated')}</testsuite>")
        project = {"include": ["own.lua"], "test-reports": ["*.xml"], "require": ["house"], "catalogue": 2,
                   "subjects": {"stdio": {"role": "server", "command": reference("server")}}}
        self.write("mcpspar.yml", json.dumps(project))
        done = self.mcpspar("run", "--scenario", "server/lifecycle/discover", status=0)
        self.assertIn("with 1 counted from own tests", done.stdout)
