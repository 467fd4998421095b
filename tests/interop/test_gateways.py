"""A real gateway against its baseline. It is started for each run, so this is a sample of the scenarios."""

import shlex

from tests.interop.subjects import BASELINES
from tests.support import ROOT, URL, Case, verdicts

SCENARIOS = [
    "cancellation/across-eras",
    "clients/cache",
    "clients/calls/same-era",
    "headers/same-era",
    "messages/across-eras",
    "progress/same-era",
    "token",
    "upstream/dies/before-answering",
]


class Gateways(Case):
    def test_mcp_proxy_in_both_eras_and_across_them(self):
        run = ROOT / "tests" / "interop" / "gateways" / "mcp-proxy" / "run"
        subject = ["--url", URL, "--start", f"exec {shlex.quote(str(run))} {{port}} {{upstream_command}}"]
        options = ["--strict", "--timeout=10s", f"--baseline={BASELINES}/gateway-mcp-proxy.yml"]
        options += ["--revision=2026-07-28", "--revision=2025-11-25"]
        options += [f"--scenario=gateway/{scenario}" for scenario in SCENARIOS]
        results = self.judge("gateway", *options, *subject, status=0)
        for revision in ("2026-07-28", "2025-11-25"):
            found = verdicts(results, revision)
            for id in ("cancellation:relayed", "clients:own-answers", "result:unchanged", "token:not-forwarded"):
                self.assertEqual(found[f"gateway:{id}"], "pass", id)
            self.assertEqual(found["gateway:cache:private-not-shared"], "fail")
