"""Two replicas of a real SDK's fixture server, against their baseline."""

from tests.interop.subjects import BASELINES
from tests.support import DRIVERS, Case, over_http, verdicts


class Replicas(Case):
    def assert_as_known(self, sdk):
        replicas = [*over_http([DRIVERS / sdk / "server", "--port"]), "--replicas", "2"]
        chosen = ["--scenario=server/replicas", "--revision=2026-07-28", "--revision=2025-11-25"]
        known = ["--strict", "--baseline", BASELINES / f"{sdk}-replicas.yml", "--timeout", "10s"]
        results = self.judge("server", *replicas, *chosen, *known, status=0)
        found = verdicts(results)
        for topic in ("request:any-replica", "listings:agree", "offer:same", "restart:serves-at-once"):
            self.assertEqual(found[f"replicas:{topic}"], "pass")
        self.assertEqual(found["replicas:input-round:carries-over"], "warn")
        self.assertIn("sticky sessions", results["notices"][0]["message"])

    def test_typescript(self):
        self.assert_as_known("typescript-v2")

    def test_python(self):
        self.assert_as_known("python-v2")
