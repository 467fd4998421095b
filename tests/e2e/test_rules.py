"""Which messages a rule is shown, and what is kept of them."""

import json

from tests.live import LiveCase, lines, request
from tests.support import reference, verdicts

IDENTITY = {"io.modelcontextprotocol/serverInfo": {"name": "recorded", "version": "1"}}


def call(number, **members):
    result = {"resultType": "complete", "content": [], "_meta": IDENTITY, **members}
    return [request("tools/call", number, name="a", arguments={}), {"jsonrpc": "2.0", "id": number, "result": result}]


class Rules(LiveCase):
    def check(self, messages, status, *arguments):
        recording = self.write("recording", lines(*messages))
        results = json.loads(self.mcpspar("check", "--format", "json", *arguments, recording, status=status).stdout)
        return {row["id"]: row for row in results["requirements"] if row["verdict"] in ("pass", "fail")}

    def test_methods_and_members_confine_a_rule(self):
        declare = """requirement "test:rule:%s" {
          level = "MUST", role = "server", summary = "It counts.", %s
          on_result = function(check) check:that(true, "a result") end,
        }
        """
        reaches = {
            "all": "",
            "other-method": 'methods = { "tools/list" },',
            "member": 'members = { "extra" },',
            "either": 'methods = { "tools/list" }, members = { "extra", "isError" },',
        }
        rules = self.write("rules.lua", "".join(declare % reach for reach in reaches.items()))
        rows = self.check([*call(1), *call(2, extra=1), *call(3, isError=False), *call(4)], 0, "--include", rules)
        met = {name: rows.get(f"test:rule:{name}", {}).get("met") for name in reaches}
        self.assertEqual(met, {"all": 4, "other-method": None, "member": 1, "either": 2})

    def test_what_needs_provoking_passes_only_in_a_scenario_that_names_it(self):
        # The replay of any scenario has a request for an unknown method.
        for scenario, verdict in [("discover", "not-exercised"), ("unknown-method", "pass")]:
            only = ["--revision", "2026-07-28", "--scenario", f"server/lifecycle/{scenario}"]
            found = verdicts(self.judge("server", *only, "--", *reference("server"), status=0))
            self.assertEqual(found["jsonrpc:method:unknown-32601"], verdict)

    def test_a_break_after_many_passes_has_its_own_evidence(self):
        messages = [
            message for number in range(1, 6) for message in call(number, resultType=number != 4 and "complete")
        ]
        row = self.check(messages, 1)["jsonrpc:result:states-type"]
        self.assertEqual((row["met"], row["example"]["events"]), (4, [7, 8]))

    def test_large_results_are_not_kept(self):
        content = [{"type": "text", "text": "x" * 100_000}]
        messages = [message for number in range(1, 201) for message in call(number, content=content)]
        rows = self.check(messages, 0, "--set", "limit_memory_bytes=20000000")
        self.assertEqual(rows["jsonrpc:response:echoes-id"]["verdict"], "pass")
