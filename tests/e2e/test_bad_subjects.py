"""A subject that cannot be judged gets no pass, one message and status 3."""

import socket

from tests.support import PINNED, URL, Case, reference, subject

COMPLAINING = ["sh", "-c", "echo first >&2; echo 'last words' >&2; exit 4"]
QUICK = ["--timeout", "300ms"]


class Unjudgeable(Case):
    def assert_unjudged(self, role, arguments, cause, output=None):
        results = self.judge(role, *PINNED, *arguments, status=3)
        self.assertLessEqual({row["verdict"] for row in results["requirements"]}, {"not-exercised", "not-applicable"})
        self.assertGreater(len(results["requirements"]), 10)
        self.assertEqual(self.last.stdout, "")
        self.assertEqual(self.last.stderr.count("mcpspar: "), 1, self.last.stderr)
        self.assertIn(cause, self.last.stderr)
        if output:
            self.assertEqual(self.last.stderr.count(output), 1, self.last.stderr)
        self.assertIn('errors="1"', (self.folder / "out" / "junit.xml").read_text())
        self.assertIn("\nnot ok 1 ", (self.folder / "out" / "results.tap").read_text())

    def test_missing(self):
        for role in ("client", "server"):
            self.assert_unjudged(role, ["--", "./absent"], '"./absent" cannot be run: no such file or directory')

    def test_exits_at_once(self):
        self.assert_unjudged("client", ["--", *COMPLAINING], "exited with status 4 before", "last words")
        self.assert_unjudged("server", ["--", *COMPLAINING], "exited with status 4", "last words")
        self.assert_unjudged("server", ["--", "true"], "exited with status 0")
        self.assert_unjudged(
            "server", ["--url", URL, "--start", "echo last\\ words; exit 4"], "exited with status 4", "last words"
        )

    def test_does_nothing(self):
        idle = ["sh", "-c", "echo waiting >&2; exec sleep 600"]
        self.assert_unjudged("client", [*QUICK, "--", *idle], "did not announce itself within 0.6 s")
        self.assert_unjudged("server", [*QUICK, "--", *idle], "answered neither server/discover nor initialize")
        self.assert_unjudged("server", [*QUICK, "--url", URL, "--start", "sleep 600"], "nothing listens at")

    def test_is_not_listening(self):
        with socket.socket() as held:
            held.bind(("127.0.0.1", 0))
            url = URL.format(port=held.getsockname()[1])
            self.assert_unjudged("server", ["--url", url], f"cannot connect to {url}")
            held.listen()
            self.assert_unjudged("server", [*QUICK, "--url", url], "answered neither")
            self.assert_unjudged("server", ["--url", url, "--start", "true"], "something already listens")

    def test_wrong_path(self):
        start = " ".join(reference("server", "''"))
        arguments = ["--url", "http://127.0.0.1:{port}/other", "--start", f"{start} {{port}}"]
        self.assert_unjudged("server", arguments, "HTTP 404")

    def test_speaks_something_else(self):
        self.assert_unjudged("server", ["--", "cat"], "the server speaks no revision")
        self.assert_unjudged("server", ["--", "yes"], "mcpspar's limit")
        self.assert_unjudged("client", ["--", "sh", "-c", "echo Ready; cat"], "not a JSON object")
        self.assert_unjudged("client", ["--", "sh", "-c", """echo '{"protocol":2}'; cat"""], "driver protocol 2")

    def test_a_driver_that_only_pretends(self):
        self.assert_unjudged("client", ["--", *subject("socket_driver", "complacent")], "nothing reached the server")
        deaf = ["--timeout", "1s", "--", *subject("socket_driver", "deaf")]
        self.assert_unjudged("client", deaf, "the driver stopped answering")


class Unhelpful(Case):
    def test_a_client_that_always_fails_does_not_pass_where_failing_is_right(self):
        arguments = ["--scenario", "client/lifecycle/network-error", "--profile", "all", *PINNED]
        results = self.judge("client", *arguments, "--", *subject("socket_driver", "useless"), status=3)
        self.assertEqual({run["verdict"] for run in results["scenarios"]}, {"not-exercised"})
        self.assertIn("an ordinary exchange did not succeed", self.last.stderr)

    def test_a_revision_that_the_subject_lacks(self):
        results = self.judge(
            "server", "--revision", "2025-11-25", "--", *reference("server", "is modern only"), status=3
        )
        self.assertEqual({row["verdict"] for row in results["requirements"]}, {"not-applicable"})
        self.assertIn("nothing was exercised", self.last.stderr)

    def test_a_subject_that_installs_itself_is_waited_for(self):
        slow = ["sh", "-c", 'test -e done || { echo "mcpspar: installing" >&2; sleep 3; : > done; }; exec "$@"', "sh"]
        arguments = ["--timeout", "1s", "--scenario", "server/lifecycle/discover"]
        self.judge("server", *arguments, "--", *slow, *reference("server"), status=0)
