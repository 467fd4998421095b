"""What a run says that the stateless revision would ask of a legacy-only server."""

import json

from tests.support import Case, over_http, reference, subject

OFFER = {"revisions": ["2025-11-25"], "capabilities": {"tools": {}},
         "tools": [{"name": "plain", "inputSchema": {"type": "object"}}]}
HEADING = "Moving to 2026-07-28"


def steps(results):
    return {step["topic"]: step["seen"] for step in results["subject"].get("migration", {}).get("steps", [])}


class Migration(Case):
    def plain(self, offer):
        self.write("offer.json", json.dumps(offer))
        return self.judge("server", "--scenario", "server/tools/list", "--", *subject("offering_server", "offer.json"),
                          status=0)

    def test_a_server_is_told_only_of_what_it_uses_in_every_report(self):
        self.assertEqual(list(steps(self.plain(OFFER))), ["handshake", "ping", "caching"])
        files = [(self.folder / "out" / name).read_text() for name in ("report.html", "summary.md")]
        for report in (self.last.stdout, *files):
            self.assertIn(HEADING, report)
            self.assertIn("answers tools/list", report)
            self.assertNotIn("Mcp-Session-Id. Keep", report)

    def test_a_server_that_speaks_both_eras_is_told_nothing(self):
        self.assertEqual(steps(self.plain({**OFFER, "revisions": ["2026-07-28", "2025-11-25"]})), {})
        self.assertNotIn(HEADING, self.last.stdout)

    def test_shards_together_see_all_that_a_whole_run_does(self):
        scenarios = ["streams/get", "streams/replay", "ping", "logging/levels", "sampling", "legacy-tasks/lifecycle"]
        arguments = [*(f"--scenario=server/{name}" for name in scenarios), "--revision", "2025-11-25",
                     *over_http(reference("server", "is legacy only"))]
        whole = steps(self.judge("server", *arguments, status=0))
        for topic, seen in {"sessions": "gives out an Mcp-Session-Id", "requests": "sends sampling/createMessage",
                            "get-stream": "answers GET with an event stream", "ping": "answers ping",
                            "logging": "answers logging/setLevel", "tasks": "answers tasks/result",
                            "resumption": "gives its events ids"}.items():
            self.assertIn(seen, whole[topic])
        for index in (1, 2):
            self.mcpspar("server", "--shard", f"{index}/2", "--out", f"s{index}", *arguments, status=0)
        self.mcpspar("gate", "s2", "s1", "--out", "merged", status=0)
        self.assertEqual(list(steps(self.results("merged")).items()), list(whole.items()))
