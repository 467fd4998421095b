"""What a report tells an author: the subject, the order and the parts of findings, and counts that add up."""

import json
import re
import shutil

from tests.e2e.samples import Sampled
from tests.support import PINNED, ROOT, reference, subject

SERVER = ["--", *reference("server")]
TALKATIVE = ["--", *subject("talkative_server")]
NAMELESS = [*PINNED, "--", *reference("server", "answers initialize without serverInfo")]
FILES = ["summary.md", "junit.xml", "results.tap", "annotations.txt", "report.html", "badge.svg"]

HOUSE = """
    advice "house:data" { harm = "wrong-data", mend = "Ask the house." }
    requirement "house:data:fresh" { level = "MUST", role = "server", summary = "s" }
    requirement "house:data:private" { level = "SHOULD", role = "server", summary = "s",
      harm = "security", matters = "The neighbours can read it." }
    requirement "house:form:tidy" { level = "MUST", role = "server", summary = "s", harm = "convention" }
    requirement "house:form:unrated" { level = "MUST", role = "server", summary = "s" }
    return scenario { run = function(t)
      local client = t:client()
      for _, id in ipairs({ "house:form:tidy", "house:form:unrated", "house:data:fresh", "house:data:private" }) do
        t:check(id, client:request("server/discover", { about = id })):that(false, "better")
      end
    end }
"""
BY_HARM = ["house:data:private", "house:data:fresh", "house:form:unrated", "house:form:tidy"]


class Findings(Sampled):
    def page_data(self, out="out"):
        return json.loads(re.search(r'id="data">(.*?)</script>', self.read("report.html", out))[1])

    def test_they_are_told_by_harm_with_a_projects_own_advice(self):
        self.judge("server", "--scenario", self.write("house.lua", HOUSE), *SERVER, status=1)
        text = self.last.stdout
        self.assertEqual(re.findall(r"^(?:FAIL|WARN)  (\S+)", text, re.MULTILINE), BY_HARM * 2)
        self.assertEqual(re.findall(r"^\*\*\w+\*\* `(house\S+)", self.read("summary.md"), re.MULTILINE), BY_HARM)
        self.assertEqual([one["broken"][0]["id"] for one in self.page_data()["findings"]], BY_HARM)
        for report in (text, *map(self.read, ("summary.md", "junit.xml", "results.tap"))):
            self.assertRegex(report, r"sent      server/discover \(id \d\)\n +params {.{1,6}about\S+house:data:private")
            self.assertRegex(report, r"matters   security: The neighbours can read it.\n *mend      Ask the house.\n")
            self.assertIn("matters   wrong-data: Users get wrong, stale or incomplete data", report)
        explained = self.mcpspar("explain", "house:data:private", "--include", "house.lua", status=0).stdout
        self.assertIn("harm      security\n  matters   The neighbours can read it.\n  mend      Ask the", explained)

    def test_an_unknown_harm_is_named(self):
        self.write("house.lua", HOUSE.replace('"convention"', '"ugly"'))
        done = self.mcpspar("server", "--scenario", "house.lua", *SERVER, status=3)
        self.assertRegex(done.stdout, r"house.lua:5: harm is one of security, wrong-data")

    def test_warnings_leave_room_for_what_fails_the_run(self):
        def multiply(results):
            row = next(row for row in results["requirements"] if row["id"] == "house:data:private")
            results["requirements"] += [{**row, "id": f"many:more:{n}"} for n in range(300)]

        self.judge("server", "--scenario", self.write("house.lua", HOUSE), *SERVER, status=1)
        self.edited("out", "many", multiply)
        self.assertEqual(self.last.stdout.count("\n      expected  "), 20)
        self.assertIn("\nFAIL  house:form:tidy  (MUST", self.last.stdout)
        self.assertIn("**fail** `house:form:tidy", self.read("summary.md", "many"))

    def test_a_report_opens_with_its_subject(self):
        results = self.judge("server", "--scenario", "server/tools/list", *SERVER, status=0)
        tools = max(len(offer["tools"]) for offer in results["subject"]["offers"])
        speaks = ", ".join(results["subject"]["revisions"]) + " on stdio"
        self.assertRegex(self.last.stdout, rf"^.*\nSpeaks    {speaks}\nOffers    {tools} tools, \d+ prompts, ")
        self.assertIn(f"**Speaks** `{speaks}`\\\n**Offers** `{tools} tools, ", self.read("summary.md"))
        self.assertEqual(self.page_data()["facts"]["Speaks"], speaks)

    def test_counts_agree_with_the_lists(self):
        self.judge("server", "--min-coverage", "must=100", *NAMELESS, status=1)
        text, summary = self.last.stdout, self.read("summary.md")
        totals = re.search(r"\nRequirements (.*)", text)[1]
        counts = {verdict: int(n) for n, verdict in re.findall(r"(\d+) ([\w-]+)", totals)}
        self.assertEqual(counts["fail"], len(re.findall(r"^FAIL  \S+ +[A-Z]+ ", text, re.MULTILINE)))
        self.assertLess(counts["fail"], self.results()["counts"]["requirements"]["fail"])
        self.assertIn(f"failed, {counts['fail']} failure", self.read("badge.svg"))
        gaps = re.findall(r"^ +(\d+) \w", text.partition("\nNot exercised\n")[2], re.MULTILINE)
        self.assertEqual(counts.get("not-exercised", 0), sum(map(int, gaps)))
        self.assertEqual(counts.get("not-exercised", 0), summary.partition("<details>")[2].count("\n- "))
        self.assertIn(f", with {text.count(chr(10) + 'BLOCK ')} gate blocker", text)
        self.assertEqual(len(self.page_data()["blockers"]), text.count("\nBLOCK "))

    def test_stored_results_give_the_reports_of_their_run(self):
        self.judge("server", "--scenario", "server/lifecycle", "--min-coverage", "must=100", *NAMELESS, status=1)
        self.assertEqual(self.mcpspar("report", "out", "--out", "again", status=1).stdout, self.last.stdout)
        for name in FILES:
            self.assertEqual(self.read(name, "again"), self.read(name), name)

    def test_results_of_the_first_release_get_advice_too(self):
        shutil.copytree(ROOT / "tests" / "stored" / "0.1.0" / "gate", self.folder / "old")
        text = self.mcpspar("report", "old", "-v", status=1).stdout
        self.assertIn("\n      mend      Check the version of every request", text)


class StandardError(Sampled):
    def shown(self, body):
        self.judge("server", "--scenario", self.scenario("local client = t:client()\n" + body), *TALKATIVE, status=1)
        return re.findall(r"^      stderr  (.*)", self.last.stdout, re.MULTILINE)

    def test_only_the_lines_of_the_exchange_are_shown_and_cut(self):
        lines = self.shown("""
            local control, probe = client:request("test/before"), client:request("test/trace")
            client:request("test/after")
            t:check("test:own:holds", control, probe):that(false, "better")
        """)
        first = ["| handling test/trace", "| Error: " + "é" * 153 + "...", "| frame 0", "| frame 1"]
        self.assertEqual(lines, [*first, "| ...", *(f"| frame {n}" for n in range(24, 30))])
        self.assertIn("handling test/after", self.results()["scenarios"][0]["output"])

    def test_a_crash_comes_with_its_last_words(self):
        lines = self.shown("""
            client:request("test/before")
            client:notify("test/die")
            check:succeeded(client:request("test/after"))
        """)
        self.assertIn("| last words", lines)
