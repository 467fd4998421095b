"""A driver's mistakes are its own, and a client may be declared to lack a feature."""

from tests.support import Case, reference, subject, verdicts


def driver(mistake):
    return ["--", *subject("mistaken_driver", mistake, *reference("client"))]


class SelfCheck(Case):
    def test_a_sound_driver_passes_every_step(self):
        lines = self.mcpspar("client", "--check-driver", *driver("none"), status=0).stdout.splitlines()
        self.assertEqual({line.split()[0] for line in lines[:-1]}, {"ok"})

    def test_each_mistake_is_named(self):
        for mistake, words in [
            ("wraps a result", "Report the result itself"),
            ("returns an error", '"error" in place of "result"'),
            ("drops the arguments", "and the server got"),
            ("misspells a feature", 'which is spelled "input-auto"'),
        ]:
            with self.subTest(mistake):
                self.assertIn(words, self.mcpspar("client", "--check-driver", *driver(mistake), status=1).stdout)

    def test_a_program_that_is_no_driver_is_told_so(self):
        self.assertIn("logs go to", self.mcpspar("client", "--check-driver", "--", "echo", "hello", status=1).stdout)

    def test_a_run_does_not_blame_the_client_for_a_wrong_report(self):
        for mistake in ["wraps a result", "returns an error"]:
            with self.subTest(mistake):
                results = self.judge("client", "--scenario", "client/pagination", *driver(mistake), status=3)
                self.assertIn("the driver has a mistake", self.last.stderr)
                self.assertNotIn("fail", verdicts(results).values())

    def test_a_client_that_always_negotiates_is_of_both_eras(self):
        scenario = ["--scenario", "client/lifecycle/fallback/bare-404"]
        results = self.judge("client", *scenario, *driver("has no modes"), status=0)
        self.assertEqual(verdicts(results)["lifecycle:discover:fallback-method-not-found"], "pass")


class Lacks(Case):
    def judged(self, scenario, feature, mutation="", status=0):
        command = ["--revision", "2026-07-28", "--scenario", scenario, "--", *reference("client", mutation)]
        return verdicts(self.judge("client", "--lacks", feature, *command, status=status))

    def test_what_was_not_exercised_is_not_applicable(self):
        found = self.judged("client/http/posts", "resources,validation")
        self.assertEqual(found["resources:read:accepts-32002"], "not-applicable")
        self.assertEqual(found["schema:dialect:declared-applies"], "not-applicable")
        self.assertEqual(found["caching:key:method-and-params"], "not-exercised")

    def test_a_declaration_that_the_traffic_disproves_does_not_count(self):
        self.assertEqual(self.judged("client/progress/burst", "progress")["progress:token:tracked"], "not-exercised")

    def test_it_hides_no_failure(self):
        found = self.judged("client/caching/keys", "cache", "caches without regard to case", status=1)
        self.assertEqual(found["caching:key:method-and-params"], "fail")

    def test_an_unknown_feature_is_wrong_usage(self):
        self.assertIn("progress", self.mcpspar("client", "--lacks", "progres", "--", "true", status=2).stderr)
