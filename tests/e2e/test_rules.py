"""Which messages a rule is shown, and what is kept of them."""

import json
import re

from tests.live import LiveCase, lines, request
from tests.support import reference, verdicts

IDENTITY = {"io.modelcontextprotocol/serverInfo": {"name": "recorded", "version": "1"}}
MASK = re.compile(r"\[redacted:\w+\]")
VARYING = re.compile(r'"(started|duration_ms)":.*')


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

    def test_several_processes_give_the_results_of_one(self):
        messages = [message for number in range(1, 601) for message in call(number, padding="x" * 600)]
        messages[400].update(jsonrpc="1.0", password="s3cr3t-0123456789")
        messages[801]["result"].update(resultType=7, password="s3cr3t-0123456789")
        large, other = self.write("large", lines(*messages)), self.write("other", lines(*messages[300:]))
        for recordings in [large], [other, large]:
            one, several = (self.mcpspar("check", "-j", n, "--format=json", *recordings, status=1).stdout for n in "13")
            self.assertEqual(len(set(MASK.findall(several))), 1)
            self.assertEqual(*(VARYING.sub("", MASK.sub("", text)) for text in (one, several)))
            failed = {row["role"] for row in json.loads(several)["requirements"] if row["verdict"] == "fail"}
            self.assertEqual(failed, {"client", "server"})
        damaged = self.write("damaged", lines(*messages) + "[" * 2000 + "\n")
        limit = ["--set", "limit_nesting=50", damaged]
        self.assertEqual(*(self.mcpspar("check", "-j", n, *limit, status=3).stderr for n in "13"))

    def test_large_results_are_not_kept(self):
        content = [{"type": "text", "text": "x" * 100_000}]
        messages = [message for number in range(1, 201) for message in call(number, content=content)]
        rows = self.check(messages, 0, "--set", "limit_memory_bytes=20000000")
        self.assertEqual(rows["jsonrpc:response:echoes-id"]["verdict"], "pass")
