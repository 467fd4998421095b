"""Real programs with no driver, against their baselines. Each connection costs a process, so this is a sample."""

from tests.interop.subjects import BASELINES
from tests.support import ROOT, Case

HOSTS = ROOT / "tests" / "interop" / "hosts"


class Hosts(Case):
    def verdicts(self, name, placeholder, revisions, scenarios):
        options = ["--host", "--strict", "--profile=all", "--timeout=10s", f"--baseline={BASELINES}/host-{name}.yml"]
        options += [f"--revision={revision}" for revision in revisions]
        options += [f"--scenario=client/{scenario}" for scenario in scenarios]
        results = self.judge("client", *options, "--", HOSTS / name / "run", placeholder, status=0)
        return {(run["name"], run["revision"], run["transport"]): run["verdict"] for run in results["scenarios"]}

    def test_an_application_on_the_ai_sdk_in_both_eras_and_on_both_transports(self):
        scenarios = ["http/invalid-annotations", "jsonrpc/result-type/invented", "mrtr/later-call", "ping/answer"]
        found = self.verdicts("ai-sdk", "{config}", ["2026-07-28", "2025-11-25"], [*scenarios, "stdio/shutdown"])
        self.assertEqual(found["client/stdio/shutdown", "2025-11-25", "stdio"], "warn")
        for transport in ["http", "stdio"]:
            self.assertEqual(found["client/mrtr/later-call", "2026-07-28", transport], "pass")
            self.assertEqual(found["client/ping/answer", "2025-11-25", transport], "pass")
            self.assertEqual(found["client/jsonrpc/result-type/invented", "2026-07-28", transport], "fail")

    def test_mcp_remote_authorizes_through_the_stand_in_for_a_browser(self):
        found = self.verdicts("mcp-remote", "{url}", ["2026-07-28"], ["auth/scope/listed", "http/posts"])
        self.assertEqual(set(found.values()), {"pass"})
