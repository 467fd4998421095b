"""The Markdown summary, the annotations and the badge, and what every format must agree on."""

import json
import os
import re
import signal
import subprocess
import xml.etree.ElementTree as xml

from tests.e2e.samples import BROKEN, FAULTY, OPAQUE, Sampled
from tests.support import MCPSPAR, PINNED, reference

COMMONMARK = "{http://commonmark.org/xml/1.0}"
SVG = "{http://www.w3.org/2000/svg}"
GREEN = "#1a7f37"


def markdown_nodes(text):
    """(kind, text) of each node, as GitHub's own parser reads them."""
    command = ["cmark-gfm", "--to", "xml", "-e", "table", "-e", "autolink", "-e", "strikethrough"]
    tree = xml.fromstring(subprocess.run(command, input=text.encode(), capture_output=True, check=True).stdout)
    return [(node.tag.removeprefix(COMMONMARK), node.get("destination") or node.text or "") for node in tree.iter()]


def workflow_commands(log):
    """(level, title, message) of each line that GitHub's runner would obey."""

    def unescape(text):
        return re.sub("%(0A|3A|2C|25)", lambda match: chr(int(match[1], 16)), text)

    commands = []
    for line in re.split("[\r\n]", log):
        if match := re.match(r"\s*::(\w+)(?: title=([^,]*?))?::(.*)", line):
            commands.append((match[1], unescape(match[2] or ""), unescape(match[3])))
        elif match := re.search(r"##\[(\w+)\](.*)", line):
            commands.append((match[1], "", match[2]))
    return commands


class Summaries(Sampled):
    def badge(self, out="out"):
        root = xml.fromstring(self.read("badge.svg", out))
        return root.find(SVG + "title").text.removeprefix("MCP conformance: "), root.find(SVG + "rect").get("fill")

    def assert_everywhere(self, headline, caveats, level, badge, out="out"):
        self.assertRegex(self.last.stdout, rf"\n{headline} in [\d.]+ s{caveats}\n$")
        self.assertRegex(self.read("summary.md", out), rf"^## MCP conformance: \S+ {headline}{caveats}\n")
        first = workflow_commands(self.read("annotations.txt", out))[0]
        self.assertEqual(first[:2], (level, f"mcpspar: {headline}{caveats}"))
        self.assertIn(f"\n# {headline}{caveats}\n", self.read("results.tap", out))
        self.assertTrue(xml.fromstring(self.read("junit.xml", out)).get("name").endswith(caveats))
        self.assertIn(f'"headline":"{headline}","caveats":"{caveats[2:]}"', self.read("report.html", out))
        message, color = self.badge(out)
        self.assertRegex(message, f"^{badge}$")
        self.assertEqual(color == GREEN, level == "notice")

    def test_only_a_whole_and_clean_run_looks_like_one(self):
        self.judge("server", *PINNED, "--", *reference("server"), status=0)
        self.assert_everywhere("PASSED", "", "notice", r"passed, (\d+)/\1 MUST judged")
        self.assertEqual(len(workflow_commands(self.read("annotations.txt"))), 1)

        self.edited("out", "cut", lambda results: results.update(complete=False))
        self.assertRegex(self.last.stdout.splitlines()[-1], "(?i)incomplete")
        self.assertRegex(self.read("summary.md", "cut").splitlines()[0], "(?i)incomplete")
        self.assertRegex(self.read("results.tap", "cut"), r"\nnot ok \d+ - the results are complete\n")
        self.assertRegex(self.read("junit.xml", "cut"), r'"the results are complete"[^>]*>\s*<error')
        self.assertIn("incomplete", self.badge("cut")[0])
        self.assertNotEqual(self.badge("cut")[1], GREEN)

    def test_an_interrupted_run_leaves_every_report_marked(self):
        started = self.folder / "started"
        os.mkfifo(started)
        silent = ["sh", "-c", ": >started; while read -r line; do :; done"]
        command = [MCPSPAR, "server", "--timeout", "60s", "--out", "out", "--", *silent]
        with subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL) as run:
            started.read_text()
            run.send_signal(signal.SIGINT)
        self.assertEqual(run.returncode, 3)
        for name in ("report.html", "summary.md", "annotations.txt", "results.tap", "junit.xml"):
            self.assertIn("interrupted and incomplete", self.read(name), name)
        self.assertEqual(self.badge()[0], "not judged, incomplete")

    def test_a_shard_is_incomplete_but_fails_nothing(self):
        self.judge("client", "--shard", "1/2", *OPAQUE, "--", *reference("client"), status=0)
        self.assert_everywhere("INCOMPLETE", ", shard 1 of 2", "warning", "incomplete")
        self.assertIn("are complete # SKIP not-exercised: this is only shard 1 of 2", self.read("results.tap"))
        self.assertNotIn("\nnot ok", self.read("results.tap"))

    def test_a_known_failure_is_no_clean_pass(self):
        baseline = self.write("known.yml", f"expected: [{{id: '{BROKEN}', reason: Soon.}}]")
        self.judge("client", "--baseline", baseline, *OPAQUE, "--", *FAULTY, status=0)
        caveats = ", with 1 known from the baseline, on a part of the scenarios"
        self.assert_everywhere("PASSED", caveats, "warning", "passed in part, 1 known failure, .*")
        level, title, message = workflow_commands(self.read("annotations.txt"))[1]
        self.assertEqual((level, title), ("warning", f"known failure: {BROKEN} (MUST, 2026-07-28)"))
        self.assertIn("\nbaseline  Soon.\n", message)
        self.assertIn(f"**known failure** `{BROKEN} ", self.read("summary.md"))

    def test_a_failure_says_what_to_do(self):
        results = self.judge("client", *OPAQUE, "--", *FAULTY, status=1)
        row = next(row for row in results["requirements"] if row["id"] == BROKEN)
        self.assert_everywhere("FAILED", ", on a part of the scenarios", "error", "failed, 1 failure")
        nodes = markdown_nodes(self.read("summary.md"))
        self.assertIn(("link", row["link"]), nodes)
        [block] = [text for kind, text in nodes if kind == "code_block"]
        [_, (level, _, message)] = workflow_commands(self.read("annotations.txt"))
        self.assertEqual(level, "error")
        for text in (block, message):
            self.assertIn('observed  requestState "a b/c=="', text)
            self.assertIn(row["example"]["rerun"], text)
        items = re.findall(r"^- `(\S+) \(\w+, ([\d, -]+), client\): ", self.read("summary.md"), re.MULTILINE)
        self.assertEqual([kind for kind, _ in nodes].count("item"), len(items))
        self.assertCountEqual(
            [(name, revision) for name, revisions in items for revision in revisions.split(", ")],
            [(row["id"], row["revision"]) for row in results["requirements"] if row["verdict"] == "not-exercised"],
        )

    def test_a_failure_at_several_revisions_is_told_once(self):
        name, others = "lifecycle:handshake:result-shape", "2025-06-18, 2025-03-26, 2024-11-05"
        arguments = [*PINNED, "--scenario", "server/lifecycle/handshake", "--require", name]
        arguments += ["--", *reference("server", "answers initialize without serverInfo")]
        self.judge("server", *arguments, status=1)
        self.assertIn(f"\n\nFAIL  {name}  MUST    outage         2025-11-25, {others}\n\n", self.last.stdout)
        self.assertNotIn("\npass ", self.last.stdout)
        self.assertEqual(self.last.stdout.count("\nBLOCK "), 2)
        for text in (self.last.stdout, self.read("summary.md"), self.read("annotations.txt")):
            self.assertEqual(text.count("observed  "), 1)
            self.assertIn(f"also at   {others}", text)
        self.assertEqual(self.read("results.tap").count(f" - {name} (MUST"), 4)
        verbose = self.mcpspar("server", "-v", *arguments, status=1).stdout
        self.assertEqual(verbose.count("observed  "), 4)
        self.assertIn("\npass  jsonrpc:message:well-formed", verbose)

    def test_the_terminal_counts_what_was_not_exercised_by_its_reason(self):
        def lose(results):
            results["filtered"] = False
            for n, row in enumerate(results["requirements"][:30]):
                row.update(verdict="not-exercised", reason=f"reason {min(n, 9)}")
            del results["requirements"][30:]

        self.judge("client", *OPAQUE, "--", *reference("client"), status=0)
        self.edited("out", "gaps", lose)
        self.assertIn("\nNot exercised\n   21 reason 9\n    1 reason 0\n", self.last.stdout)
        self.assertIn("\n    1 reason 3\n    5 for other reasons", self.last.stdout)

    def test_what_blocks_the_gate_is_in_every_format(self):
        unplayed = "mrtr:retry:follows-bare-state"
        results = self.judge("client", "--require", unplayed, *OPAQUE, "--", *reference("client"), status=1)
        caveats = ", with 1 gate blocker, on a part of the scenarios"
        self.assert_everywhere("FAILED", caveats, "error", "failed")
        [blocker] = results["gate"]["blockers"]
        texts = [self.read(name) for name in ("results.tap", "summary.md", "report.html")]
        texts += [self.last.stdout, str(workflow_commands(self.read("annotations.txt")))]
        texts.append(xml.tostring(xml.fromstring(self.read("junit.xml")), encoding="unicode"))
        for text in texts:
            for part in (blocker["id"], blocker["message"], blocker["advice"], results["catalogue"]["version"]):
                self.assertIn(part, text)
        self.assertRegex(texts[0], rf"\nnot ok \d+ - the gate \(1\): {unplayed} \(2026-07-28, client\)\n")

    def test_a_subject_that_is_not_reached_is_no_pass(self):
        self.judge("server", "--", "sh", "-c", "echo '::error::@someone' >&2", status=3)
        self.assertEqual(self.badge()[0], "not judged")
        self.assertIn("COULD NOT JUDGE", self.read("summary.md").splitlines()[0])
        self.assertIn("stderr  | ::error::@someone", self.read("summary.md"))
        self.assertEqual(workflow_commands(self.last.stderr), [])

    def test_both_sides_are_told_apart(self):
        self.mcpspar("client", "--out", "c", *OPAQUE, "--", *FAULTY, status=1)
        self.mcpspar("server", "--out", "s", "--scenario", "*/discover", "--", *reference("server"), status=0)
        text = self.mcpspar("report", "c", "s", "--out", "out", status=1).stdout
        self.assertRegex(text, r"judged the client mcpspar-reference \S+ and the server mcpspar-server \S+\n")
        self.assertIn(f"FAIL  {BROKEN}  (MUST, 2026-07-28, http, client)\n", text)
        root = xml.fromstring(self.read("junit.xml"))
        for names in ([suite.get("name") for suite in root], [case.get("name") for case in root.iter("testcase")]):
            self.assertCountEqual(names, set(names))

    def assert_markdown_is_inert(self, text):
        nodes = markdown_nodes(text)
        self.assertTrue([text for kind, text in nodes if kind == "code" and "@someone #1 [a](https://" in text])
        for kind, content in nodes:
            self.assertNotIn(kind, ("image", "html_inline"))
            if kind == "html_block":
                self.assertRegex(content, r"^(<details><summary>[\w ]+</summary>|</details>)\n$")
            elif kind == "link":
                self.assertRegex(content, "^https://modelcontextprotocol.io/")
            elif kind not in ("code", "code_block"):
                self.assertNotRegex(content, "[@#<`|]|SKIP")

    def test_a_subjects_text_stays_text(self):
        self.hostile()
        self.assert_markdown_is_inert(self.read("summary.md"))
        annotations = self.read("annotations.txt")
        commands = workflow_commands(annotations)
        self.assertEqual([level for level, _, _ in commands], ["error", "error"])
        self.assertEqual(len(annotations.splitlines()), 2)
        self.assertIn("error]%0A</script>", commands[1][2])
        self.assertNotIn("SKIP", self.read("badge.svg"))
        self.assertEqual(workflow_commands(self.last.stdout), [])
        for name in ("results.json", "junit.xml", "results.tap", "summary.md", "report.html"):
            self.assertEqual(workflow_commands(self.read(name)), [], name)
        for name in ("junit.xml", "results.tap", "summary.md", "annotations.txt"):
            self.assertNotRegex(self.read(name), "[\x00-\x09\x0b-\x1f\x85\u202e\uffff]", name)

    def test_an_errors_lines_are_no_commands(self):
        name = self.scenario('error("first\\n::error::second\\n  ##[error]third", 0)')
        self.judge("server", "--scenario", name, "--", *reference("server"), status=3)
        self.assertIn("::error::second", self.last.stdout)
        self.assertEqual(workflow_commands(self.last.stdout), [])
        self.assertEqual(len(workflow_commands(self.read("annotations.txt"))), 2)

    def test_many_failures_fit_in_a_comment_a_step_and_a_terminal(self):
        def multiply(results):
            row = next(row for row in results["requirements"] if row["id"] == BROKEN)
            results["requirements"] += [{**row, "id": f"many:more:{n}"} for n in range(300)]
            results["subject"]["name"] = "é" * 100000

        self.judge("client", *OPAQUE, "--", *FAULTY, status=1)
        self.edited("out", "many", multiply)
        summary = self.read("summary.md", "many")
        self.assertLess(len(summary), 65536)
        kind, last = markdown_nodes(summary)[-3]
        self.assertRegex(f"{kind} {last}", r"^text There was no room for \d{3} more")
        commands = workflow_commands(self.read("annotations.txt", "many"))
        self.assertEqual([level for level, _, _ in commands], ["error"] * 10)
        self.assertIn("no room for 292 more annotations", commands[0][2])
        self.assertEqual(self.last.stdout.count("observed  "), 20)
        self.assertEqual(len(re.findall(r"\nFAIL  many:more:\d+ +MUST", self.last.stdout)), 300)
        self.assertIn("and 281 more findings", self.last.stdout)

    def test_subjects_side_by_side(self):
        self.hostile("odd")
        self.mcpspar("server", "--out", "good", "--scenario", "*/discover", "--", *reference("server"), status=0)
        text = self.mcpspar("report", "good", "odd", "--out", "out", status=1).stdout
        self.assertRegex(text, r"\[1\] the server mcpspar-server .*\n    PASSED, on a part")
        self.assertRegex(text, r"\n\* pass +not-exercised +lifecycle:discover:answered \(MUST\)\n")
        self.assertRegex(text, r"\n  - +FAIL +test:own:holds \(MUST\)\n")
        self.assertEqual(workflow_commands(text), [])

        summary = self.read("summary.md")
        self.assert_markdown_is_inert(summary)
        self.assertIn(("text", "❌ FAILED, on a part of the scenarios"), markdown_nodes(summary))
        differing = summary.split("<details>")[0]
        self.assertIn(":discover:answered (MUST, 2026-07-28, server)` | ✅ pass | not-exercised |", differing)
        self.assertNotIn("| not-exercised | not-exercised |", differing)

        compared = json.loads(self.mcpspar("report", "good", "odd", "--format", "json", status=1).stdout)
        folders = [subject["folder"] for subject in compared["subjects"]]
        self.assertCountEqual(folders, [path.name for path in (self.folder / "out").iterdir() if path.is_dir()])
        self.assertRegex(folders[1], "^2-b-skip-ok-1[a-z0-9-]+$")
        self.assertEqual([self.badge(f"out/{folder}")[0][:6] for folder in folders], ["passed", "failed"])
        self.assertIn("holds one subject", self.mcpspar("report", "good", "odd", "--format", "tap", status=2).stderr)

        (self.folder / "blocked").mkdir()
        (self.folder / "blocked" / folders[0]).write_text("")
        self.assertIn("cannot write", self.mcpspar("report", "good", "odd", "--out", "blocked", status=3).stderr)
