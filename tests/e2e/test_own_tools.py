"""Tests and stand-ins of a server's own tools, --call-read-only, and faults that only an ordinary server has."""

import json
import os
import re
import shlex
import subprocess
import textwrap

from tests.support import Case, blocks, over_http, reference, subject, verdicts

MODERN = ["--revision", "2026-07-28"]


def notes(fault="none"):
    python, *rest = subject("notes_server", fault)
    return [python, "-S", *rest]


class OwnTools(Case):
    def run_with(self, tools, *arguments, status, fault="none"):
        """Returns the verdicts, and leaves the calls that the server got in self.calls."""
        log = self.folder / "calls.jsonl"
        log.write_text("")
        own = ["--tools", self.write("tools.yml", tools)] if tools else []
        environment = os.environ | {"TOOL_CALLS": str(log)}
        results = self.judge("server", *own, *arguments, "--", *notes(fault), status=status, env=environment)
        self.calls = [json.loads(line) for line in log.read_text().splitlines()]
        return verdicts(results)


MET = """
    tests:
      a bare name: count
      a part of the result: { tool: count, result: { structuredContent: { count: 1 } } }
      a schema: { tool: count, schema: { properties: { count: { minimum: 1 } } } }
      texts: { tool: read, arguments: { title: first }, text: [private, note], pattern: '^A .*e$' }
      an error: { tool: read, arguments: { title: cats }, error: true, text: No such }
      a refusal: { tool: erase, refused: -32021 }
      either: { tool: save, error: true, refused: true }
      no such tool: { tool: sell, listed: false, refused: true }
      an answer: { tool: erase, answer: { why: old }, text: '"why": "old"' }
      a decline: { tool: erase, answer: decline, text: decline }
      steps:
        - { tool: save, arguments: { text: Milk } }
        - { tool: read, arguments: { title: first }, text: Milk }
      types:
        tool: echo
        arguments: { a: 1, b: "1", c: true, d: no, e: .5, f: 007, g: ~, h: [], i: {} }
        text: '{"a": 1, "b": "1", "c": true, "d": "no", "e": 0.5, "f": "007", "g": null, "h": [], "i": {}}'
      \u96c0: count
"""

UNMET = """
    tests:
      other value: { tool: count, result: { structuredContent: { count: 2 } } }
      other type: { tool: count, result: { structuredContent: { count: "1" } } }
      other schema: { tool: count, schema: { properties: { count: { minimum: 2 } } } }
      no structure: { tool: echo, schema: {} }
      other text: { tool: read, arguments: { title: first }, text: [note, public] }
      other pattern: { tool: read, arguments: { title: first }, pattern: ^note }
      unexpected error: { tool: read, arguments: { title: cats } }
      missing error: { tool: count, error: true }
      error for refusal: { tool: save, refused: true }
      other code: { tool: erase, refused: -32602 }
      mistyped name: { tool: eraze, refused: true }
      listed after all: { tool: count, listed: false }
      later step: [count, { tool: read, arguments: { title: cats } }]
"""


def of_tests(found):
    return {id.removeprefix("tests:call:"): verdict for id, verdict in found.items() if id.startswith("tests:")}


class Tests(OwnTools):
    ONLY = ["--scenario", "server/tests"]

    def test_expectations_that_are_met_pass(self):
        found = of_tests(self.run_with(MET, *self.ONLY, status=0))
        self.assertEqual(list(found.values()), ["pass"] * 13)
        self.mcpspar("check", "--tools", "tools.yml", "out", status=0)

    def test_each_unmet_one_fails_by_itself_in_every_report(self):
        found = of_tests(self.run_with(UNMET, *self.ONLY, status=1))
        self.assertEqual(list(found.values()), ["fail"] * 13)
        self.assertNotIn("eraze", [name for name, _ in self.calls])
        reports = [path.read_text() for path in (self.folder / "out").iterdir() if path.suffix in (".xml", ".tap")]
        self.assertEqual(len(reports), 2)
        for text in [*reports, (self.folder / "out" / "report.html").read_text(), self.last.stdout]:
            self.assertIn("tests:call:other-value", text)

    def test_a_project_gates_them_and_its_rerun_command_works(self):
        project = f"""
            baseline: known.yml
            require: ["tests:call:good"]
            subjects:
              one: {{ role: server, command: {json.dumps(notes())} }}
            tests:
              good: count
              bad: {{ tool: count, error: true }}
        """
        self.write("mcpspar.yml", project)
        self.write("known.yml", "expected: []\n")
        results = self.judge("run", *self.ONLY, *MODERN, status=1)
        rerun = next(row["example"]["rerun"] for row in results["requirements"] if row["verdict"] == "fail")
        again = subprocess.run(rerun, shell=True, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(again.returncode, 1, again.stderr)
        self.judge("run", *self.ONLY, *MODERN, "--update-baseline", status=0)
        self.assertIn("tests:call:bad", (self.folder / "known.yml").read_text())

    def test_a_mistake_is_told_with_its_line(self):
        for text, words in [
            ("tests:\n  a: { tool: x, txt: b }", ':2: "a": unknown key "txt"'),
            ("tests:\n  a: { arguments: {} }", ':2: "a": a call needs "tool"'),
            ("tests:\n  a: { tool: x, text: 5 }", '"text" takes a text'),
            ("tests:\n  a: { tool: x, pattern: '(' }", '"pattern" takes a regular expression'),
            ("tests:\n  a: { tool: x, schema: { type: 5 } }", '"schema" takes a JSON Schema'),
            ("tests:\n  a b: x\n  A-b: x", ':3: "A-b": it would have the same ID as "a b"'),
            ("tests: [x]", ':1: "tests" maps a name to each call'),
            ("stand-ins:\n  slo: x", "there is no such stand-in; there are elicitation, "),
            ("stand-ins:\n  resource-update: x", 'needs "uri"'),
            ("tests: {}\nstandins: {}", ':2: unknown key "standins"'),
            ("", 'has neither "tests" nor "stand-ins"'),
        ]:
            done = self.mcpspar("server", "--tools", self.write("tools.yml", text), "--", "false", status=2)
            self.assertIn(words, done.stderr)

    def test_the_manual_has_examples_that_can_be_read(self):
        examples = blocks("docs/own-tools.md", "yaml")
        self.assertGreater(len(examples), 1)
        for text in examples:
            self.mcpspar("list", "revisions", "--tools", self.write("tools.yml", text), status=0)


STAND_INS = """
    stand-ins:
      plain: count
      error: { tool: read, arguments: { title: cats } }
      progress: index
      slow: export
      elicitation: { tool: erase, answer: { why: old } }
      resource-update:
        - { tool: save, arguments: { text: Milk }, uri: "note://first" }
        - { tool: save, arguments: { text: Bread } }
"""


class StandIns(OwnTools):
    def test_fixture_scenarios_call_them_with_only_the_given_arguments(self):
        found = self.run_with(STAND_INS, status=0)
        judged = [
            "cancellation:work:stops",
            "mrtr:round:completes",
            "progress:report:rises",
            "subscriptions:resources:updates-delivered",
            "tools:call:failure-in-result",
        ]
        self.assertEqual({found[id] for id in judged}, {"pass"})
        self.assertNotIn("warn", found.values())
        given = [["count", {}], ["read", {"title": "cats"}], ["index", {}], ["export", {}], ["erase", {}]]
        given += [["save", {"text": "Milk"}], ["save", {"text": "Bread"}]]
        self.assertEqual({json.dumps(call) for call in self.calls}, set(map(json.dumps, given)))

    def test_they_show_faults(self):
        for fault, scenario, broken in [
            ("shared-token", "progress/tokens", "progress:report:rises"),
            ("number-cancels", "cancellation/slow", "cancellation:work:stops"),
            ("silent-save", "subscriptions/resource-update", "subscriptions:resources:updates-delivered"),
        ]:
            options = ["--strict", "--timeout", "3s", "--circumstances", "none", "--scenario", "server/" + scenario]
            self.assertIn(self.run_with(STAND_INS, *options, status=1, fault=fault)[broken], ("fail", "warn"))

    def test_a_generated_conversation_uses_them_and_is_shrunk(self):
        options = ["--scenario", "server/tools/list", "--explore", "3"]
        self.run_with("stand-ins: { progress: index }", *options, status=1, fault="shared-token")
        found = "".join(path.read_text() for path in (self.folder / "out" / "found").iterdir())
        self.assertIn('use_stand_in(client1, "progress")', re.sub(r"client\d*", "client1", found))

    def test_one_that_does_not_do_its_part_blames_nobody(self):
        tools = "stand-ins: { progress: count, slow: count, error: count, elicitation: count }"
        chosen = ["tools/stand-ins", "tools/failure", "cancellation/slow", "mrtr/input-round"]
        found = self.run_with(tools, *[f"--scenario=server/{name}" for name in chosen], status=3)
        self.assertFalse({"fail", "warn"} & set(found.values()))
        reasons = " ".join(run.get("reason", "") for run in self.results()["scenarios"])
        for role in ["progress", "slow", "error", "elicitation"]:
            self.assertIn(f'as the stand-in "{role}", count has to', reasons)

    def test_one_that_is_not_listed_ends_the_run_before_any_call(self):
        self.run_with("stand-ins: { plain: count, slow: exprot }", status=3)
        self.assertIn('the server lists no tool "exprot"', self.last.stdout + self.last.stderr)
        self.assertEqual(self.calls, [])


class ReadOnly(OwnTools):
    ONLY = ["--call-read-only", "--scenario", "server/tools/read-only"]

    def test_only_marked_tools_are_called_and_what_they_give_is_not_stored(self):
        found = self.run_with("", "--call-read-only", "--circumstances", "none", status=0)
        self.assertEqual(found["tools:result:fits-output-schema"], "pass")
        self.assertEqual({name for name, _ in self.calls}, {"count", "read"})
        self.assertNotIn("A private note", self.written())
        self.run_with("", *self.ONLY, "--keep-content", status=0)
        self.assertIn("A private note", self.written())

    def test_a_misfit_that_needs_an_optional_argument_is_found(self):
        found = self.run_with("", *self.ONLY, status=1, fault="bad-output")
        self.assertEqual(found["tools:result:fits-output-schema"], "fail")
        self.mcpspar("check", "out", status=1)

    def test_an_output_schema_that_was_never_tried_is_no_pass(self):
        self.run_with("", *self.ONLY, status=3, fault="strict-read")
        self.assertIn("read never worked", self.last.stdout + self.last.stderr)
        self.run_with("", *self.ONLY, "--exclude", "read", status=0, fault="strict-read")
        self.assertEqual({name for name, _ in self.calls}, {"count"})


class OrdinaryFaults(OwnTools):
    FAULTS = [
        ("empty-contents", "stdio", "resources/missing-nearby", "", "resources:read:missing-never-empty"),
        ("needs-arguments", "stdio", "tools/call", "save", "tools:call:validates-arguments"),
        ("needs-arguments", "stdio", "tools/call", "echo", "message:members:reads-any-form"),
        ("shared-token", "stdio", "tools/call", "index", "progress:report:rises"),
        ("shared-token", "http", "tools/call", "index", "http:stream:related-notifications"),
        ("leaked-progress", "stdio", "tools/call", "index={}", "subscriptions:listen:server:honours-filter"),
        ("leaked-progress", "http", "tools/call", "index={}", "http:stream:related-notifications"),
        ("string-tag", "stdio", "tools/call", "save", "subscriptions:listen:server:tags-notifications"),
        ("number-cancels", "stdio", "tools/call", "export", "cancellation:work:stops"),
        ("hangs-at-end", "stdio", "stdio/shutdown", "", "stdio:shutdown:exits-at-end-of-input"),
        ("lost-id", "http", "jsonrpc/ids-in-refusals", "", "jsonrpc:response:echoes-id"),
        ("removed-200", "http", "lifecycle/removed-methods", "", "http:method:unknown-404"),
    ]

    def judged(self, fault, transport, scenarios, calls, status):
        options = [f"--scenario=server/{name}" for name in scenarios] + [f"--call={call}" for call in calls if call]
        options += ["--timeout", "2s"] if fault == "hangs-at-end" else []
        target = over_http(notes(fault)) if transport == "http" else ["--", *notes(fault)]
        return verdicts(self.judge("server", "--strict", *MODERN, *options, *target, status=status))

    def test_each_is_caught(self):
        for fault, transport, scenario, call, broken in self.FAULTS:
            with self.subTest(fault=fault, transport=transport):
                self.assertIn(self.judged(fault, transport, [scenario], [call], 1)[broken], ("fail", "warn"))

    def test_their_absence_raises_no_alarm(self):
        for transport in ["stdio", "http"]:
            rows = [row for row in self.FAULTS if row[1] == transport]
            self.judged("none", transport, {row[2] for row in rows}, {row[3] for row in rows}, 0)

    def test_only_what_the_listings_rule_out_is_not_applicable(self):
        only, mirrored = ["--scenario", "server/resources/list"], "http:annotation:unique"
        self.assertEqual(self.run_with("", *only, status=0)[mirrored], "not-applicable")
        self.assertEqual(self.run_with("", *only, "--catalogue", "2", status=0)[mirrored], "not-exercised")
        mirroring = over_http(reference("server", "has only ordinary tools"))
        found = verdicts(self.judge("server", *only, *MODERN, *mirroring, status=0))
        self.assertEqual(found["http:params:validated"], "not-exercised")

    def test_a_tool_that_may_do_harm_is_not_run_again(self):
        self.run_with("", "--scenario", "server/tools/call", "--call", "index={}", "--call", "export={}", status=0)
        self.assertEqual(self.calls, [["index", {}], ["export", {}]])
        self.run_with("", "--scenario", "server/tools/call", "--call", "index", status=0, fault="no-hints")
        self.assertEqual(self.calls, [["index", {}]])


KEY = "sk-4f9a1c7e2b8d6a3c5e0f"


class HostFiles(OwnTools):
    def from_file(self, text, *arguments, status=0, **variables):
        (self.folder / ".vscode").mkdir(exist_ok=True)
        (self.folder / ".vscode" / "mcp.json").write_bytes(textwrap.dedent(text).encode())
        options = ["--mcp-config", ".vscode/mcp.json", "--scenario", "server/tests", "--tools", "tools.yml"]
        environment = os.environ | variables | {"PWD": str(self.folder)}
        self.last = self.mcpspar("server", *options, "--out", "out", *arguments, status=status, env=environment)

    def setUp(self):
        super().setUp()
        self.write("tools.yml", "tests: { echo: { tool: echo, text: nothing } }")

    def test_comments_variables_and_the_folder_are_as_a_host_has_them(self):
        python, _, script, _ = map(json.dumps, notes())
        text = f"""\ufeff{{ // the servers\r
          "inputs": [{{ "id": "the-word", "default": "//one" }}], /* "servers": {{}} */\r
          "servers": {{ "other": {{ "url": "${{UNSET}}" }}, "notes": {{\r
            "command": {python}, "args": [{script},], "cwd": "${{workspaceFolder}}/.vscode",\r
            "env": {{ "NOTES_WORD": "${{input:the-word}} ${{env:TWO}} ${{THREE:-3}}", }},\r
          }}, }} }}"""
        self.from_file(text, "--mcp-server", "notes", status=1, TWO="2")
        self.assertIn(f"//one 2 3 {self.folder.resolve()}/.vscode", self.written())

    def test_no_secret_of_it_is_written(self):
        python, _, script, _ = notes()
        entry = {"command": python, "args": [script], "env": {"NOTES_WORD": KEY + " ${WORD}", "OTHER": KEY}}
        self.from_file(json.dumps({"mcpServers": {"notes": entry}}), status=1, WORD="open sesame")
        self.assertNotIn(KEY, self.written())
        self.assertNotIn("open sesame", self.written())
        self.assertIn("--mcp-config .vscode/mcp.json", self.last.stdout)

    def test_its_headers_are_sent_and_masked(self):
        entry = {"type": "http", "url": "http://127.0.0.1:{port}/mcp", "headers": {"X-Team": "${TEAM}"}}
        start = over_http(notes())[2:]
        self.from_file(json.dumps({"mcpServers": {"notes": entry}}), *start, status=1, TEAM="blue")
        self.assertIn("X-Team: [redacted", self.written())

    def test_what_is_wrong_with_it_is_told(self):
        for text, words in [
            ('{"mcpServers": {"a": {}, "b": {}}}', "name one with --mcp-server: a, b"),
            ('{"mcpServers": {"a": {}}}', 'needs either a "url" or a "command"'),
            ('{"mcpServers": {"a": {"command": "${UNSET_1}"}}}', "has no variable UNSET_1"),
            ('{"mcpServers": {"a": {"command": "x", "args": "y"}}}', '"args" is a list'),
            ('{"mcpServers": {"a": {"url": "file:///x"}}}', "http://"),
            ('{"other": 1}', "has no server"),
            ('{\n"a": "b', "is not JSON"),
        ]:
            self.from_file(text, status=2)
            self.assertIn(words, self.last.stderr)


class Init(Case):
    QUICK = ["--circumstances", "none"]

    def test_what_it_writes_passes_has_no_secret_and_is_not_overwritten(self):
        command = ["env", f"API_KEY={KEY}1", f"OTHER={KEY}2", *notes("empty-contents")]
        self.mcpspar("init", *self.QUICK, "--", *command, status=0)
        files = {path.name: path.read_text() for path in self.folder.iterdir()}
        self.assertEqual(sorted(files), ["mcpspar-baseline.yml", "mcpspar.yml"])
        self.assertIn("resources:read:missing-never-empty", files["mcpspar-baseline.yml"])
        self.assertNotIn(KEY, "".join(files.values()))

        self.assertIn("no variable API_KEY", self.mcpspar("run", status=2).stderr)
        self.mcpspar("run", status=0, env=os.environ | {"API_KEY": "a", "OTHER": "b"})
        self.assertIn("overwrites nothing", self.mcpspar("init", "--", *notes(), status=2).stderr)
        self.assertEqual({path.name: path.read_text() for path in self.folder.iterdir()}, files)

    def test_headers_become_variables_and_a_server_cannot_write_keys(self):
        start = ["--start", f"exec env TOKEN={KEY} {shlex.join(notes('odd-names'))} {{port}}"]
        url = ["--url", f"http://127.0.0.1:{{port}}/mcp?api_key={KEY}"]
        self.mcpspar("init", *self.QUICK, *url, *start, "--header", "X-Team: blue", status=0)
        text = (self.folder / "mcpspar.yml").read_text()
        self.assertNotRegex(text, f"{KEY}|blue")
        suggested = re.sub(r"(?m)^# (tests:|stand-ins:|  \S)", r"\1", text)
        listed = self.mcpspar("list", "scenarios", "--tools", self.write("tools.yml", suggested), status=0).stdout
        self.assertEqual(len(re.findall("server/tests/", listed)), 3)
        variables = dict.fromkeys(["API_KEY", "TOKEN", "HEADER_X_TEAM"], "a")
        self.mcpspar("run", "--scenario", "server/tools/list", "--min-coverage", "must=0", status=0,
                     env=os.environ | variables)

    def test_nothing_is_written_for_a_server_that_cannot_be_judged(self):
        self.mcpspar("init", "--", "false", status=3)
        self.assertEqual(list(self.folder.iterdir()), [])
