"""The record of what a server offers, and what diff and gate make of two of them."""

import copy
import json

from tests.support import Case, subject

MODERN, LEGACY = "2026-07-28", "2025-11-25"
LIST = ["--scenario", "server/tools/list", "--circumstances", "none"]


def tool(name, properties, **more):
    schema = {"type": "object", "properties": properties}
    return {"name": name, "description": "Does it.", "inputSchema": schema, **more}


OFFER = {
    "revisions": [MODERN, LEGACY],
    "capabilities": {"tools": {"listChanged": True}, "prompts": {}, "resources": {}},
    "tools": [
        tool("first", {}),
        tool("second", {}, annotations={"readOnlyHint": True}),
        tool("search", {"limit": {"type": "integer", "maximum": 100}},
             outputSchema={"type": "object", "required": ["hits"]}),
    ],
    "prompts": [{"name": "review", "arguments": [{"name": "code", "required": True}, {"name": "style"}]}],
    "resources": [{"name": name, "uri": f"test://{name}", "mimeType": "text/plain"} for name in "abc"],
    "resourceTemplates": [{"name": "row", "uriTemplate": "test://rows/{id}"}],
}


class Changes(Case):
    def record(self, out, offer, *arguments, status=0):
        self.write(f"{out}.json", json.dumps(offer))
        self.mcpspar("server", *LIST, "--out", out, *arguments, "--", *subject("offering_server", f"{out}.json"),
                     status=status)
        return self.results(out)["subject"].get("offers")

    def changes(self):
        listed = json.loads(self.mcpspar("diff", "old", "new", "--format", "json", status=0).stdout)
        return listed["offers"]["changes"]

    def gate(self, *results, status):
        return self.mcpspar("gate", *results, "--against", "old", "--no-breaking-changes", status=status)

    def test_the_record_has_every_page_and_no_transcript_has_the_record(self):
        self.assertEqual(self.record("old", OFFER), [{"transport": "stdio", **OFFER}])
        for path in (self.folder / "old" / "transcripts").rglob("*.jsonl"):
            self.assertNotIn("test://rows", path.read_text())

    def test_breaking_changes_of_every_kind_come_first_and_block(self):
        new = copy.deepcopy(OFFER)
        new.update(revisions=[MODERN], resourceTemplates=[], instructions="Search first.")
        new["capabilities"]["tools"] = {}
        new["tools"][0] = tool("third", {})
        new["tools"][1].update(description="Does \x1b[31mmore.", annotations={"readOnlyHint": False})
        new["tools"][2]["inputSchema"]["properties"]["limit"]["maximum"] = 50
        new["tools"][2]["outputSchema"] = {"type": "object"}
        new["prompts"][0]["arguments"] = [{"name": "code"}, {"name": "tone", "required": True}]
        new["resources"][2]["mimeType"] = "text/html"
        self.record("old", OFFER)
        self.record("new", new)
        self.assertEqual([(c["class"], c["kind"], c.get("name"), c.get("pointer"), c.get("example"))
                          for c in self.changes()], [
            ("breaking", "revision", LEGACY, None, None),
            ("breaking", "capability", "tools.listChanged", None, None),
            ("breaking", "tool", "first", None, None),
            ("breaking", "tool", "search", "/inputSchema/properties/limit/maximum", {"limit": 51}),
            ("breaking", "tool", "search", "/outputSchema/required", {}),
            ("breaking", "prompt", "review", "/arguments/1", {"code": "a"}),
            ("breaking", "resource", "test://c", "/mimeType", None),
            ("breaking", "template", "test://rows/{id}", None, None),
            ("undecided", "prompt", "review", "/arguments/1", None),
            ("compatible", "prompt", "review", "/arguments/0", None),
            ("added", "tool", "third", None, None),
            ("changed", "server", None, None, None),
            ("changed", "tool", "second", "/annotations/readOnlyHint", None),
            ("changed", "tool", "second", "/description", None),
        ])
        text = self.mcpspar("diff", "old", "new", status=0).stdout
        self.assertIn('maximum 100 -> 50\n           example   {"limit":51}\n', text)
        self.assertNotIn("\x1b", text)
        blocked = self.gate("new", status=1).stdout
        self.assertIn("BLOCK breaking: tool first: removed", blocked)
        self.assertIn('BLOCK undecided: prompt review at /arguments/1: the argument "style"', blocked)

    def test_additions_pass_the_gate_and_an_undecided_change_alone_does_not(self):
        new = copy.deepcopy(OFFER)
        new["tools"].reverse()
        new["tools"][0]["inputSchema"]["properties"].update(limit={"type": "number"}, query={"type": "string"})
        new["tools"].append(tool("third", {}))
        self.record("old", OFFER)
        self.record("new", new)
        self.gate("new", status=0)
        new["tools"][0]["inputSchema"]["properties"]["limit"]["$ref"] = "urn:example:limits"
        self.record("new", new)
        self.assertEqual(self.changes()[0]["class"], "undecided")
        self.mcpspar("gate", "new", "--against", "old", status=0)
        self.gate("new", status=1)

    def test_shards_keep_the_record_and_the_rule(self):
        self.record("old", OFFER)
        new = {**OFFER, "prompts": []}
        for index in (1, 2):
            self.record(f"s{index}", new, "--shard", f"{index}/2", "--against", "old", "--no-breaking-changes")
        done = self.mcpspar("gate", "s1", "s2", "--out", "merged", status=1)
        self.assertIn("prompt review: removed", done.stdout)
        self.assertEqual(self.results("merged")["subject"]["offers"], [{"transport": "stdio", **new}])
        self.mcpspar("gate", "merged", "--against", "s1", "--against", "s2", "--no-breaking-changes", status=0)

    def test_what_an_incomplete_listing_lacks_is_not_called_removed(self):
        self.record("old", OFFER)
        self.assertEqual(list(self.record("new", {**OFFER, "broken": ["resources"]})[0]["incomplete"]), ["resources"])
        self.assertEqual([(c["class"], c["name"]) for c in self.changes()],
                         [("undecided", "resources/list"), ("undecided", "test://c")])
        self.gate("new", status=1)
        self.mcpspar("gate", "old", "--against", "new", "--no-breaking-changes", status=1)

    def test_results_without_the_record_cannot_pass(self):
        self.record("old", OFFER)
        self.record("new", OFFER)
        self.mcpspar("gate", "new", "--no-breaking-changes", status=2)
        results = self.results("old")
        del results["subject"]["offers"]
        self.write("old/results.json", json.dumps(results))
        self.assertIn("the old results have no record", self.gate("new", status=3).stderr)
        self.assertIn("not compared", self.mcpspar("diff", "old", "new", status=0).stdout)
        self.mcpspar("gate", "old", "--against", "new", "--no-breaking-changes", status=3)

    def test_the_record_is_masked_the_same_way_in_every_run(self):
        secret = "hunter2-hunter2"
        offer = {**OFFER, "tools": [tool("first", {})],
                 "resources": [{"name": "a", "uri": "test://a?token=abcdefgh", "_meta": {"id": secret, secret: 1}}]}
        self.write("offer.json", json.dumps(offer))
        for out in ("old", "new"):
            self.mcpspar("server", *LIST, "--out", out, "--", *subject("offering_server", "offer.json"),
                         "--api-key", secret, status=0)
        for path in (self.folder / "old").glob("*.*"):
            self.assertNotRegex(path.read_text(), f"{secret}|abcdefgh")
        self.assertEqual(self.changes(), [])
