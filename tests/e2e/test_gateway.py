"""mcpspar gateway, on the reference gateway and on mcpspar proxy. Selftest has the seeded faults."""

import json
import shlex
import socket

from tests.support import MCPSPAR, ROOT, URL, Case, blocks, listed, over_http, reference, verdicts

MODERN = ["--revision", "2026-07-28"]
MESSAGES = ["--scenario", "gateway/messages/same-era", *MODERN]
PROXY = ["--url", URL, "--start", f"exec {shlex.quote(MCPSPAR)} proxy --url {{upstream}} --port {{port}}"]
# All but the wait for a timeout that the proxy does not have.
ALL_BUT_HANGS = ["--scenario=gateway/[a-t]*", "--scenario=gateway/upstream/[df]*"]
TOKEN = "a-secret-of-the-user"


def gateway(mutation="", upstream="{upstream}"):
    return [*reference("gateway", mutation), upstream]


def own_verdicts(results, revision):
    return {id: verdict for id, verdict in verdicts(results, revision).items() if id.startswith("gateway:")}


class Transparent(Case):
    def test_the_proxy_on_http_meets_all_that_binds_it(self):
        results = self.judge("gateway", "--strict", *ALL_BUT_HANGS, *MODERN, *PROXY, status=0)
        others = {id: verdict for id, verdict in own_verdicts(results, "2026-07-28").items() if verdict != "pass"}
        self.assertEqual(others.keys(), {"gateway:hang:reported", "gateway:token:not-forwarded"})
        self.assertNotIn("across-eras", results["subject"]["features"]["2026-07-28"])

    def test_the_proxy_on_stdio_is_quiet_in_a_legacy_revision(self):
        command = ["--", MCPSPAR, "proxy", "--", "{upstream_command}"]
        results = self.judge("gateway", "--strict", *ALL_BUT_HANGS, "--revision=2025-11-25", *command, status=0)
        found = verdicts(results, "2025-11-25")
        for id in ["gateway:cancellation:relayed", "gateway:input:relayed", "lifecycle:handshake:initialize-first"]:
            self.assertEqual(found[id], "pass", id)

    def test_credentials_of_the_users_may_not_pass_even_a_proxy_and_are_masked(self):
        options = ["--scenario=gateway/token", "--header", f"Authorization: Bearer {TOKEN}"]
        results = self.judge("gateway", *options, *MODERN, *PROXY, status=1)
        self.assertEqual(verdicts(results)["gateway:token:not-forwarded"], "fail")
        self.assertNotIn(TOKEN, self.written())


class Findings(Case):
    def test_a_finding_has_both_sides_and_check_gives_the_same_verdicts(self):
        results = self.judge("gateway", *MESSAGES, "--", *gateway("reads each number as a double"), status=1)
        (row,) = [row for row in results["requirements"] if row["verdict"] == "fail"]
        self.assertEqual((row["id"], row["role"]), ("gateway:numbers:exact", "gateway"))
        sent, forwarded = row["example"]["evidence"][:2]
        self.assertEqual((sent.get("upstream"), forwarded.get("upstream")), (None, True))
        self.assertIn("9007199254740993", sent["raw"])
        self.assertIn("9007199254740992", forwarded["raw"])

        def judged(results):
            return {id: verdict for id, verdict in verdicts(results).items() if not verdict.startswith("not-")}

        checked = json.loads(self.mcpspar("check", "out", "--format=json", status=1).stdout)
        self.assertEqual((checked["role"], judged(checked)), ("gateway", judged(results)))

    def test_a_rule_that_it_breaks_upstream_cites_the_request_in_front_too(self):
        faulty = gateway("sends another name in Mcp-Name than in the body")
        results = self.judge("gateway", "--scenario=gateway/headers/same-era", "--", *faulty, status=1)
        (row,) = [row for row in results["requirements"] if row["id"] == "http:headers:mirror-body"]
        lines = [line["text"].partition(" (id")[0] for line in row["example"]["evidence"]]
        self.assertEqual(lines, ["-> tools/call", "-> upstream: tools/call"])

    def test_what_it_sends_upstream_is_judged_on_that_transport_and_at_that_revision(self):
        scenario = ["--scenario", "gateway/listings/across-eras", *MODERN, "--revision=2025-11-25"]
        results = self.judge("gateway", *scenario, "--", *gateway(), status=0)
        (run,) = [run for run in results["scenarios"] if run["revision"] == "2026-07-28"]
        found = {(finding["id"], finding["revision"]) for finding in run["findings"]}
        self.assertEqual(run["transport"], "stdio")
        self.assertIn(("session:id:sent-back", "2025-11-25"), found)

    def test_replay_takes_one_side_of_the_transcript(self):
        renaming = gateway("renames tools and prompts")
        (run,) = self.judge("gateway", "--scenario=gateway/headers/same-era", "--", *renaming, status=0)["scenarios"]
        for role, name, other in [("server", "up-relay_tool", "relay_tool"), ("client", "relay_tool", "up-relay_tool")]:
            self.mcpspar("replay", f"out/{run['transcript']}", "--role", role, "--emit", f"{role}.lua", status=0)
            source = (self.folder / f"{role}.lua").read_text()
            self.assertIn(f'name = "{name}"', source)
            self.assertNotIn(f'name = "{other}"', source)

    def test_a_failure_can_be_baselined_and_the_results_gated(self):
        subject = ["--baseline=known.yml", *MESSAGES, "--", *gateway("loses isError")]
        self.judge("gateway", "--update-baseline", *subject, status=None)
        self.judge("gateway", *subject, status=0)
        self.mcpspar("gate", "out", "--require=gateway:error", status=0)
        self.assertIn("MUST coverage", self.mcpspar("gate", "out", "--min-coverage=must=100", status=1).stdout)

    def test_a_script_that_breaks_a_rule_by_accident_is_not_blamed_on_the_gateway(self):
        body = """return scenario { role = "gateway", run = function(t)
            t:server():on("tools/list", { tools = "none" })
            t:client():request("tools/list")
        end }"""
        results = self.judge("gateway", "--scenario", self.write("own.lua", body), *PROXY, status=3)
        self.assertIn("the script's own traffic breaks", results["scenarios"][0]["reason"])


class Manual(Case):
    def test_the_example_scenario_passes_on_a_gateway_that_renames_and_fails_on_one_that_loses(self):
        scenario = ["--scenario", self.write("own.lua", blocks("docs/gateways.md", "lua")[0])]
        renaming = gateway("renames tools and prompts", "{upstream_command}")
        self.judge("gateway", *scenario, *over_http(renaming), status=0)
        results = self.judge("gateway", *scenario, "--", *gateway("forwards no _meta of the client's"), status=1)
        self.assertEqual(verdicts(results)["house:gateway:keeps-tenant"], "fail")

    def test_the_example_project_runs(self):
        self.write("mcpspar.yml", blocks("docs/gateways.md", "yaml")[0])
        run = f"exec {shlex.join(reference('gateway'))}"
        self.write("gateway", f'#!/bin/sh\n[ "$1" = --stdio ] && {run} "$3"\n{run} "$4" "$2"\n')
        (self.folder / "gateway").chmod(0o755)
        results = self.judge("run", *MESSAGES, status=0)
        runs = {(run["role"], run["transport"], run["verdict"]) for run in results["scenarios"]}
        self.assertEqual(runs, {("gateway", "http", "pass"), ("gateway", "stdio", "pass")})

    def test_the_page_names_each_topic(self):
        page = (ROOT / "docs" / "gateways.md").read_text()
        ids = [item["id"] for item in listed("requirements") if item["roles"] == ["gateway"]]
        self.assertEqual([id for id in ids if f"`{id.rpartition(':')[0]}`" not in page], [])


class Mistakes(Case):
    def test_a_gateway_that_is_named_wrongly_is_wrong_usage(self):
        for arguments, words in [
            (["--url", "http://127.0.0.1:1/mcp"], "either --url URL --start COMMAND"),
            (["--", "./bridge"], "has to be told of the server behind it"),
            (["--", "./bridge", "{upstream}", "{upstream_command}"], "either {upstream}"),
            (["--scenario=server/tools/list", "--", *gateway()], "only one for a server"),
        ]:
            with self.subTest(arguments):
                self.assertIn(words, self.mcpspar("gateway", *arguments, status=2).stderr)

    def test_one_that_does_not_start_or_has_another_upstream_is_not_judged(self):
        done = self.mcpspar("gateway", "--url", URL, "--start", "echo no licence >&2; exit 7 # {upstream}", status=3)
        self.assertIn("exited with status 7 before anything listened", done.stderr)
        self.assertIn("no licence", done.stderr + done.stdout)
        done = self.mcpspar("gateway", "--", "env", "UNUSED={upstream}", *reference("server"), status=3)
        self.assertIn("sent no request to the server that {upstream} stands for", done.stderr)

    def test_a_fixed_port_is_used_by_one_run_at_a_time_and_only_if_it_is_free(self):
        with socket.create_server(("127.0.0.1", 0)) as taken:
            port = taken.getsockname()[1]
            subject = ["--url", f"http://127.0.0.1:{port}/mcp", "--start", shlex.join([*gateway(), str(port)])]
            self.assertIn("something already listens", self.mcpspar("gateway", *subject, status=3).stderr)
        self.judge("gateway", "--jobs=4", "--scenario=gateway/[lp]*", *MODERN, *subject, status=0)
