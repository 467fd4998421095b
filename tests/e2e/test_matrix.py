"""mcpspar matrix, on the reference peers."""

import json
import shlex
import xml.etree.ElementTree as ElementTree

from tests.support import URL, Case, reference

MODERN, LEGACY = "2026-07-28", "2025-11-25"
DIES = "exits at a modern call of a tool"
STEPS = ["connect", "list", "call", "input", "subscription", "task", "cancellation"]


def client(mutation=""):
    return {"role": "client", "command": reference("client", mutation)}


def server(mutation="", **more):
    return {"role": "server", "command": reference("server", mutation), **more}


def http_server(mutation="", **more):
    start = f"exec {shlex.join(reference('server', mutation))} {{port}}"
    return {"role": "server", "url": URL, "start": start, **more}


def cell_of(results, *names):
    return next(cell for cell in results["matrix"] if (cell["client"], cell["server"], cell["era"]) == names)


def steps_of(cell):
    return {step["name"]: step for step in cell["steps"]}


class Matrix(Case):
    def matrix(self, subjects, *arguments, status, **settings):
        self.write("mcpspar.yml", json.dumps({"subjects": subjects, **settings}))
        return self.judge("matrix", *arguments, status=status)

    def test_each_pair_makes_the_whole_tour_in_each_era(self):
        token = {"headers": {"Authorization": "Bearer secret-of-the-matrix"}}
        of_run = {"min-coverage": {"must": 100}, "catalogue": 2, "profiles": ["recovery"]}
        results = self.matrix({"c": client(), "web": http_server(**token), "pipe": server()}, status=0, **of_run)
        self.assertEqual(
            [(cell["server"], cell["revision"], cell["transport"]) for cell in results["matrix"]],
            [("web", MODERN, "http"), ("web", LEGACY, "http"), ("pipe", MODERN, "stdio"), ("pipe", LEGACY, "stdio")],
        )
        for cell in results["matrix"]:
            self.assertEqual((cell["verdict"], cell["worked"], cell["at_fault"]), ("pass", True, []))
            self.assertEqual([step["name"] for step in cell["steps"] if step["verdict"] == "pass"], STEPS)
        self.assertIn("tasks/get", json.dumps(steps_of(results["matrix"][0])["task"]["exchange"]))
        self.assertNotIn("secret-of-the-matrix", self.written())

    def test_the_side_at_fault_is_named_in_every_report(self):
        subjects = {
            "good": client(),
            "picky": client("cannot read a list of resources"),
            "plain": server(),
            "broken": http_server("fails every prompts/list"),
        }
        results = self.matrix(subjects, "--revision", MODERN, status=1)
        self.assertEqual(
            {(cell["client"], cell["server"]): (cell["worked"], cell["at_fault"]) for cell in results["matrix"]},
            {
                ("good", "plain"): (True, []),
                ("picky", "plain"): (False, ["client"]),
                ("good", "broken"): (False, ["server"]),
                ("picky", "broken"): (False, ["server"]),
            },
        )
        cases = ElementTree.parse(self.folder / "out" / "junit.xml").iterfind(".//testcase[@classname='matrix.good']")
        self.assertEqual(
            [(case.get("name"), [failure.get("message") for failure in case.iter("failure")]) for case in cases],
            [
                (f"good -> plain ({MODERN}, stdio)", []),
                (f"good -> broken ({MODERN}, http)", ["did not work: list; at fault: server"]),
            ],
        )

        def failed(judged):
            return {(run["name"], run["role"]) for run in judged["scenarios"] if run["verdict"] == "fail"}

        self.mcpspar("check", "out", "--out", "checked", status=1)
        self.assertEqual(failed(self.results("checked")), failed(results))
        self.mcpspar("report", "out", "--out", "again", status=1)
        self.assertEqual(self.results("again")["matrix"], results["matrix"])

        rerun = next(run["rerun"] for run in results["scenarios"] if run["name"] == "matrix/picky/plain")
        again = json.loads(self.mcpspar("matrix", "--format", "json", *shlex.split(rerun)[2:], status=1).stdout)
        self.assertEqual([cell["at_fault"] for cell in again["matrix"]], [["client"]])

    def test_a_client_that_is_refused_for_a_broken_rule_is_at_fault(self):
        subjects = {"c": client("sends no Mcp-Name with a poll"), "s": http_server()}
        results = self.matrix(subjects, "--revision", MODERN, status=1)
        cell = results["matrix"][0]
        self.assertEqual((cell["worked"], cell["at_fault"]), (False, ["client"]))
        self.assertRegex(steps_of(cell)["task"]["reason"], "the server answered .*the client had broken ")

    def test_a_cancellation_that_never_reaches_the_server_did_not_work(self):
        results = self.matrix({"c": client("only stops waiting"), "s": server()}, "--revision", MODERN, status=1)
        self.assertEqual(steps_of(results["matrix"][0])["cancellation"]["at_fault"], "client")
        self.assertIn("the client broke cancellation:signal:notice-on-stdio", self.last.stdout)

    def test_a_server_that_dies_is_at_fault_only_where_it_did(self):
        subjects = {"c": client(), "web": http_server(DIES), "pipe": server(DIES)}
        results = self.matrix(subjects, status=1)
        for name in ("web", "pipe"):
            cell = cell_of(results, "c", name, "modern")
            self.assertEqual((cell["worked"], cell["at_fault"]), (False, ["server"]))
            self.assertEqual([step["name"] for step in cell["steps"] if step["verdict"] == "fail"], ["call"])
            self.assertEqual(cell_of(results, "c", name, "legacy")["verdict"], "pass")

    def test_what_a_side_does_not_offer_is_no_fault(self):
        results = self.matrix({"c": client(), "old": server("makes a tour at 2025-03-26")}, status=0)
        self.assertEqual(cell_of(results, "c", "old", "modern")["verdict"], "not-applicable")
        cell = cell_of(results, "c", "old", "legacy")
        self.assertEqual((cell["revision"], cell["worked"]), ("2025-03-26", True))
        self.assertEqual(steps_of(cell)["task"]["verdict"], "not-applicable")
        self.judge("matrix", "--revision", MODERN, status=3)

    def test_what_could_not_be_judged_is_no_pass_and_spares_the_rest(self):
        gone = ["sh", "-c", "echo last words >&2"]
        subjects = {
            "c": client(),
            "mute": {"role": "client", "command": gone},
            "s": server(),
            "dead": {"role": "server", "command": gone},
            "named": server(call=["no_such_tool"]),
        }
        results = self.matrix(subjects, "--revision", MODERN, status=3)
        self.assertEqual([cell["server"] for cell in results["matrix"] if cell["worked"]], ["s"])
        self.assertEqual([cell["at_fault"] for cell in results["matrix"]], [[]] * 6)
        for words in ("mute: the driver exited", "dead: the server exited", "no_such_tool did not run"):
            self.assertIn(words, self.last.stderr)

    def test_a_baseline_excuses_one_subject(self):
        subjects = {"c": client(), "theirs": server("fails every prompts/list")}
        self.write("known.yml", "expected: [{id: 'matrix:server:serves-step', scenario: 'matrix/*/theirs'}]")
        results = self.matrix(subjects, "--revision", MODERN, status=0, baseline="known.yml")
        self.assertEqual([(cell["worked"], cell["waived"]) for cell in results["matrix"]], [(False, True)])
        self.matrix({**subjects, "mine": subjects["theirs"]}, "--revision", MODERN, status=1, baseline="known.yml")

    def test_wrong_usage(self):
        host = {"role": "client", "host": True, "command": ["app", "{url}"]}
        for words, subjects, arguments in [
            ("has no server", {"c": client()}, []),
            ("has no client", {"s": server()}, []),
            ("on that transport", {"c": client(), "s": server()}, ["--transport", "http"]),
            ('no subject "x"', {"c": client(), "s": server()}, ["x"]),
            ("app has no driver", {"app": host, "s": server()}, []),
        ]:
            with self.subTest(words):
                self.write("mcpspar.yml", json.dumps({"subjects": subjects}))
                self.assertIn(words, self.mcpspar("matrix", *arguments, status=2).stderr)
