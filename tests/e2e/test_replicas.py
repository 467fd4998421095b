"""Replicas of one server. selftest has a seeded fault for each requirement; this is the rest."""

import re
import shlex
import socket

from tests.live import MODERN, LiveCase
from tests.support import MCPSPAR, URL, over_http, reference, verdicts

PLAIN = [*over_http(reference("server")), "--replicas", "2"]
NEWEST = ["--revision", MODERN, "--circumstances", "none"]
STATE = "replicas:input-round:carries-over"


def broken(results):
    return {row["id"]: row for row in results["requirements"] if row["verdict"] in ("fail", "warn")}


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as held:
        return held.getsockname()[1]


class Replicas(LiveCase):
    def running(self, count):
        urls = [self.start([MCPSPAR, "serve"]).stdout.readline().strip() for _ in range(count)]
        return urls, [word for url in urls for word in ("--url", url)]

    def test_state_in_one_process_is_one_finding_that_names_both_replicas(self):
        urls, named = self.running(2)
        results = self.judge("server", *named, *NEWEST, "--scenario", "server/mrtr", status=0)
        self.assertEqual(list(broken(results)), [STATE])
        self.assertEqual(verdicts(results)["mrtr:round:completes"], "pass")
        example = broken(results)[STATE]["example"]
        self.assertEqual(set(re.findall(r"replica \d \((\S+)\)", example["observed"])), set(urls))
        self.assertRegex(example["observed"], 'requestState "test_input.*error -32602')
        self.assertIn(shlex.join(named), example["rerun"])

    def test_check_gives_the_verdicts_and_the_notice_of_the_run(self):
        chosen = ["--scenario", "server/replicas", "--scenario", "server/tasks/cancel", "--revision", "2025-11-25"]
        results = self.judge("server", *PLAIN, *NEWEST, *chosen, status=0)
        self.assertEqual({row["verdict"] for row in broken(results).values()}, {"warn"})
        self.assertLessEqual({"replicas:task:carries-over", "replicas:restart:keeps-task"}, set(broken(results)))
        rerun = shlex.split(broken(results)[STATE]["example"]["rerun"])
        self.assertIn(f"WARN  {STATE}", self.mcpspar(*rerun[1:], status=0).stdout)

        self.mcpspar("check", "out", "--out", "again", status=0)
        checked = self.results("again")
        self.assertEqual(set(broken(checked)), set(broken(results)))
        self.assertEqual(checked["notices"], results["notices"])

    def test_sticky_sessions_are_told_and_do_not_fail(self):
        chosen = ["--scenario", "server/replicas", "--scenario", "server/sessions", "--revision", "2025-11-25"]
        results = self.judge("server", *PLAIN, *chosen, "--circumstances", "none", "--strict", status=0)
        self.assertEqual(broken(results), {})
        self.assertEqual(len(results["notices"]), 1)
        self.assertIn("sticky sessions", self.last.stdout)

    def test_a_single_server_is_not_judged_as_replicas(self):
        results = self.judge("server", *over_http(reference("server")), "--scenario", "server/replicas", status=3)
        found = {verdict for name, verdict in verdicts(results).items() if name.startswith("replicas:")}
        self.assertEqual(found, {"not-applicable"})

    def test_one_command_that_starts_them_all_is_restarted_as_a_whole(self):
        ports = [free_port(), free_port()]
        one = shlex.join(reference("server"))
        start = f"echo >> starts; {one} {ports[0]} & {one} {ports[1]}"
        urls = [URL.format(port=port) for port in ports]
        self.write("mcpspar.yml", f"subjects:\n  all:\n    role: server\n    url: {urls}\n    start: {start!r}\n")
        results = self.judge("run", "--scenario", "server/replicas/restart", status=0)
        self.assertIn("replicas:restart:keeps-state", broken(results))
        self.assertEqual((self.folder / "starts").read_text(), "\n\n")

    def test_a_replica_that_does_not_come_back_is_no_pass(self):
        start = f"test -e once && exit 7; touch once; exec {shlex.join(reference('server'))} {{port}}"
        self.judge("server", "--url", URL, "--start", start, "--replicas", "1", "--scenario", "server/replicas",
                   status=3)
        self.assertIn("exited with status 7", self.last.stderr)

    def test_a_replica_that_is_down_is_named(self):
        down = URL.format(port=free_port())
        self.judge("server", *self.running(1)[1], "--url", down, status=3)
        self.assertIn(f"cannot connect to {down}", self.last.stderr)

    def test_a_credential_in_any_url_is_masked(self):
        urls, _ = self.running(2)
        named = ["--url", urls[0], "--url", urls[1] + "?api_key=secret-of-the-second"]
        results = self.judge("server", *named, "--scenario", "server/replicas/carried-state", status=0)
        self.assertIn(STATE, broken(results))
        self.assertNotIn("secret-of-the-second", self.written())

    def test_one_token_serves_replicas_that_are_each_a_resource(self):
        start = f"exec {shlex.join(reference('server'))} {{port}} {{issuer}}"
        protected = ["--url", URL, "--start", start, "--replicas", "2", "--issuer", "0"]
        chosen = ["--scenario", "server/replicas/any-replica"]
        results = self.judge("server", *protected, *chosen, status=0)
        self.assertEqual(verdicts(results)["replicas:request:any-replica"], "pass")

    def test_wrong_usage(self):
        one, other = "http://127.0.0.1:1/mcp", "http://127.0.0.1:2/mcp"
        for words, arguments in {
            "needs --start": ["server", "--url", one, "--replicas", "2"],
            "both there and in --url": ["server", "--url", URL, "--start", "true", "--replicas", "2"],
            "in one way": ["server", "--url", one, "--url", other, "--replicas", "2"],
            "of its own": ["server", "--url", one, "--url", one],
            "goes with one --url": ["server", "--url", one, "--url", URL, "--start", "true"],
            "http:// or https://": ["server", "--url", one, "--url", "nowhere"],
            "goes with --url": ["server", "--replicas", "2", "--", "true"],
            "takes one --url": ["proxy", "--url", one, "--url", other],
        }.items():
            with self.subTest(words):
                self.assertIn(words, self.mcpspar(*arguments, status=2).stderr)
