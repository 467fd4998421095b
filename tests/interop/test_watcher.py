"""The example watcher on the TypeScript SDK 2.x passes the recovery profile."""

from tests.support import DRIVERS, Case

WATCHER = DRIVERS / "typescript-v2" / "watcher"


class Watcher(Case):
    def test_it_passes_every_requirement_of_the_profile(self):
        selection = ["--profile", "recovery", "--scenario", "client/recovery"]
        results = self.judge("client", *selection, "--", WATCHER, status=0)
        self.assertEqual({run["verdict"] for run in results["scenarios"]}, {"pass"})
        verdicts = [row["verdict"] for row in results["requirements"] if row["id"].startswith("recovery:")]
        self.assertEqual(verdicts, ["pass"] * 8)
