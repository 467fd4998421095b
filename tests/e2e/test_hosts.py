"""--profile hosts."""

import json

from tests.support import Case, subject

LIST = ["--scenario", "server/tools/list", "--circumstances", "none"]


def tool(name, **properties):
    return {"name": name, "description": "Does it.", "inputSchema": {"type": "object", "properties": properties}}


class Hosts(Case):
    def broken(self, results):
        return {row["id"]: (row["verdict"], row["example"]["observed"]) for row in results["requirements"]
                if row["id"].startswith("hosts:") and row["verdict"] in ("fail", "warn")}

    def found(self, tools, *arguments, status):
        self.write("offer.json", json.dumps({"capabilities": {"tools": {}}, "tools": tools}))
        return self.broken(self.judge("server", *LIST, *arguments, "--", *subject("offering_server", "offer.json"),
                                      status=status))

    def test_a_finding_names_each_place_on_every_page_with_hosts_effects_and_sources(self):
        nested = {"anyOf": [{"type": "object", "additionalProperties": {"type": "array"}}]}
        tools = [tool("a.b"), tool("plain"), tool("c.d", **{"x/y": nested})]
        found = self.found(tools, "--profile", "hosts", status=1)
        self.assertEqual(set(found),
                         {"hosts:name:characters", "hosts:schema:array-items", "hosts:schema:property-names"})
        self.assertRegex(found["hosts:name:characters"][1],
                         r'^tool "a.b" at /name \| tool "c.d" at /name \| Anthropic API refuses the whole request '
                         r'.*\[https://platform.claude.com/\S+, 2026-10\].*VS Code Copilot replaces')
        self.assertIn("at /inputSchema/properties/x~1y/anyOf/0/additionalProperties",
                      found["hosts:schema:array-items"][1])
        transcripts = list((self.folder / "out" / "transcripts").rglob("*.jsonl"))
        self.mcpspar("check", *transcripts, "--out", "checked", status=1)
        self.assertEqual(self.broken(self.results("checked")), found)

    def test_only_the_chosen_hosts_count_also_in_a_rerun_and_a_check(self):
        tools = [tool("a.b", q={"type": "string"})]
        self.assertEqual(self.found(tools, "--profile", "all", status=0), {})
        self.assertEqual(self.found(tools, "--profile", "hosts:gemini", status=0), {})
        self.assertEqual(self.found(tools, "--profile", "hosts:codex", status=0)["hosts:name:unchanged"][0], "warn")
        found = self.found(tools, "--profile", "hosts:openai-strict", status=1)
        self.assertEqual(set(found),
                         {"hosts:name:characters", "hosts:strict:all-required", "hosts:strict:closed-objects"})
        self.assertNotIn("Anthropic", found["hosts:name:characters"][1])
        self.assertRegex(self.last.stdout, "rerun .* --profile hosts:openai-strict ")
        transcripts = list((self.folder / "out" / "transcripts").rglob("*.jsonl"))
        self.mcpspar("check", *transcripts, status=1)
        self.mcpspar("check", *transcripts, "--profile", "hosts:gemini", status=0)
        self.assertIn("hosts:vscode", self.mcpspar("server", "--profile", "hosts:none", "--", "true", status=2).stderr)

    def test_names_and_data_that_look_like_keywords_are_none(self):
        named = {word: {"type": "string"} for word in ("anyOf", "not", "default", "pattern", "items", "required")}
        data = {"type": "object", "properties": {}, "examples": [{"type": "array", "minimum": 1}]}
        tools = [{**tool("x" * 46, **named, data=data), "outputSchema": {"type": "object", "anyOf": [True]}}]
        self.assertEqual(self.found(tools, "--profile", "hosts", "--strict", status=0), {})

    def test_the_count_is_of_all_pages_and_the_prefix_is_a_setting(self):
        tools = [tool(f"tool_{n}") for n in range(127)] + [tool("x" * 50)]
        self.assertEqual(set(self.found(tools, "--profile", "hosts", status=1)), {"hosts:name:length"})
        found = self.found([*tools, tool("last")], "--profile", "hosts", "--set", "server_name_length=3", status=1)
        self.assertEqual(set(found), {"hosts:tools:count"})
        self.assertIn("(129 tools) | VS Code Copilot", found["hosts:tools:count"][1])
