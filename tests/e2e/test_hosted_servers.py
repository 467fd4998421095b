"""Servers as they are deployed: busy, compressed, redirected, slow to start, and shared with other users."""

import json
import os
import subprocess

from tests.support import Case, over_http, subject, verdicts

MODERN, LEGACY = "2026-07-28", "2025-06-18"


class Hosted(Case):
    def run_on(self, habits, *scenarios, status, revision=MODERN, options=(), stdio=False):
        (self.folder / "received.jsonl").write_text("")
        command = subject("hosted_server", json.dumps(habits))
        chosen = [f"--scenario={name if name.endswith('.lua') else 'server/' + name}" for name in scenarios]
        chosen += ["--revision", revision] if revision else []
        target = ["--", *command] if stdio else over_http(command)
        results = self.judge("server", *chosen, *options, *target, status=status)
        self.said = self.last.stdout + self.last.stderr
        return results

    def received(self, method=None):
        lines = map(json.loads, (self.folder / "received.jsonl").read_text().splitlines())
        return [line for line in lines if method in (None, line.get("method"))]

    def failed(self, results):
        return {row["id"] for row in results["requirements"] if row["verdict"] == "fail"}


class Busy(Hosted):
    def test_no_revision_is_dropped_for_a_mishap_in_detection(self):
        for first in ([503, None], [429, 0], [502, None], [500, None]):
            busy = {"server/discover": [first], "initialize": [first]}
            results = self.run_on({"busy": busy}, "tools/list", status=0, revision=None)
            self.assertEqual(results["subject"]["revisions"], [MODERN, LEGACY])

    def test_retry_after_is_honoured_and_is_no_part_of_the_timeout(self):
        for after in (1, "date"):
            habits = {"busy": {"prompts/get": [[429, after]]}}
            results = self.run_on(habits, "prompts/sample", status=0, revision=LEGACY, options=["--timeout", "900ms"])
            first, second = self.received("prompts/get")[:2]
            self.assertEqual(first["id"], second["id"])
            self.assertGreater(second["at"] - first["at"], 0.95)
            self.assertEqual(verdicts(results, LEGACY)["prompts:get:gives-messages"], "pass")
            self.mcpspar("check", "out", status=0)

    def test_a_progress_token_is_sent_again_with_its_request(self):
        self.run_on({"busy": {"ping": [None, [429, 0]]}}, "progress/any-request", status=0, revision=LEGACY)
        tokens = [line["params"].get("_meta") for line in self.received("ping")]
        self.assertEqual(tokens[1:3], [{"progressToken": 1}] * 2)

    def test_a_probe_that_may_draw_no_reply_is_waited_for_through_its_retry(self):
        name = self.scenario("""
            local message = { jsonrpc = "2.0", method = "notifications/own" }
            local after = require("scenarios.lib.traffic").provoke(t, t:client(), message, { deliberate = true })
            check:status(after.call, 202)
        """)
        self.run_on({"busy": {"notifications/own": [[429, 0]]}}, name, status=0)

    def test_what_is_never_let_through_is_not_judged(self):
        for refusals in ([[503, 0]] * 9, [[429, 3600]]):
            results = self.run_on({"busy": {"prompts/get": refusals}}, "prompts/sample", status=3)
            self.assertIn(f"turned prompts/get away with HTTP {refusals[0][0]}", self.said)
            self.assertEqual(self.failed(results), set())
        self.run_on({"busy": {"initialize": [[503, 3600]]}}, "tools/list", status=3, revision=None)
        self.assertIn("turned initialize away", self.said)


class Unfinished(Hosted):
    def test_a_long_listing_is_read_to_its_end(self):
        results = self.run_on({"pages": {"resources/list": 250}}, "resources/list", status=1, stdio=True)
        self.assertIn("shape:server:resources", self.failed(results))

    def test_a_listing_without_an_end_does_not_pass(self):
        for method, pages in (("prompts/list", "circle"), ("resources/templates/list", "endless")):
            self.run_on({"pages": {method: pages}}, method.split("/")[0] + "/list", status=3, stdio=True)
            self.assertIn(f"the end of {method} was never reached", self.said)

    def test_a_method_that_always_throws_does_not_pass(self):
        for method in ("prompts/get", "resources/read"):
            self.run_on({"throws": method}, method.split("/")[0] + "/sample", status=3, stdio=True)
            self.assertIn(f"{method} never worked", self.said)

    def test_a_named_tool_has_to_work_once(self):
        bad = ["--call", 'sum={"bad":1}']
        for habits in ({}, {"throws": "tools/call"}):
            self.run_on(habits, "tools/call", status=3, options=bad, stdio=True)
            self.assertIn("--call sum never worked", self.said)
        self.run_on({}, "tools/call", status=0, options=["--call", "sum={}", *bad], stdio=True)


class Reached(Hosted):
    def test_a_content_encoding_is_undone_and_not_asked_for(self):
        for coding in ("gzip", "deflate", "none"):
            results = self.run_on({"coding": coding}, "tools/list", status=0)
            self.assertEqual(verdicts(results)["tools:list:served"], "pass")
            self.assertEqual({line["accepts"] for line in self.received("tools/list")}, {None})
            self.mcpspar("check", "out", status=0)

    def test_a_body_that_cannot_be_decoded_is_named(self):
        self.run_on({"coding": "x-gzip"}, "tools/list", status=3)
        self.assertIn("Content-Encoding of a response could not be undone", self.said)

    def test_a_redirect_within_the_origin_is_followed(self):
        for status, revision in ((307, MODERN), (308, LEGACY)):
            results = self.run_on({"moved": [status, "v2/"]}, "tools/list", status=0, revision=revision)
            self.assertEqual(verdicts(results, revision)["tools:list:served"], "pass")

    def test_any_other_redirect_is_named(self):
        for moved in ([302, "/login"], [307, "other://127.0.0.1/mcp"], [307, "/mcp"]):
            self.run_on({"moved": moved}, "tools/list", status=3)
            self.assertIn(f'HTTP {moved[0]} with a redirect to "{moved[1]}"', self.said)

    def test_an_untrusted_certificate_is_named(self):
        make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=hosted"
        make += " -addext subjectAltName=IP:127.0.0.1 -keyout own.pem -out own.pem"
        subprocess.run(make.split(), cwd=self.folder, check=True, capture_output=True)
        _, url, *start = over_http(subject("hosted_server", '{"pem":"own.pem"}'))
        run = ["server", "--scenario", "server/tools/list", "--url", url.replace("http", "https"), *start]
        self.assertIn("the certificate is not trusted", self.mcpspar(*run, status=3).stderr)
        self.mcpspar(*run, status=0, env=os.environ | {"SSL_CERT_FILE": "own.pem"})


class Blamed(Hosted):
    QUICK = ["--timeout", "700ms", "--jobs", "1"]

    def test_a_later_start_that_is_too_slow_is_not_judged(self):
        for starts in (1, 2):
            results = self.run_on({"quick_starts": starts}, "tools/list", status=3, options=self.QUICK, stdio=True)
            self.assertIn("a slow start needs --timeout", self.said)
            self.assertEqual(self.failed(results), set())

    def test_a_process_that_has_started_is_blamed_for_ignoring_its_first_request(self):
        results = self.run_on({"ignores": "resources/list"}, "resources/list", status=1, options=self.QUICK, stdio=True)
        self.assertIn("jsonrpc:request:answered", self.failed(results))

    def test_a_revision_whose_handshake_is_ignored_is_not_dropped(self):
        self.run_on({"ignores": "2025-03-26"}, "tools/list", status=3, revision=None, options=self.QUICK, stdio=True)
        self.assertIn("cannot tell whether the server speaks 2025-03-26", self.said)

    def test_silence_is_not_the_error_of_a_script(self):
        ask = 'local read = client:request("resources/read", { uri = "a://b" })'
        for body in (f"{ask}\ncheck:that(read.result.contents, 'contents')", f"for _ = 1, 9 do {ask} end"):
            name = self.scenario(f'local client = t:client()\nclient:request("server/discover")\n{body}')
            results = self.run_on({"ignores": "resources/read"}, name, status=1, options=self.QUICK, stdio=True)
            self.assertEqual(self.failed(results), {"jsonrpc:request:answered"})

    def test_a_cancelled_ping_may_get_an_error(self):
        body = """
            local client = t:client()
            local ping = client:send("ping", { hold = true })
            ping:abort()
            check:succeeded(client:request("ping")):failed(ping)
        """
        name = self.scenario(body, fields=f'since = "{LEGACY}",')
        self.run_on({}, name, status=0, revision=LEGACY, stdio=True)

    def test_a_request_for_state_alone_is_met(self):
        scenarios = ["prompts/get/simple", "resources/read/text"]
        results = self.run_on({"fixtures": True, "defers": True}, *scenarios, status=0, stdio=True)
        for requirement in ("prompts:get:gives-messages", "resources:read:gives-contents"):
            self.assertEqual(verdicts(results)[requirement], "pass")

    def test_a_header_that_is_never_compared_fails_once(self):
        results = self.run_on({}, "http/encoded-name", status=1)
        self.assertEqual(self.failed(results), {"http:headers:routing-mismatch-32020"})
        self.assertEqual(verdicts(results)["http:headers:decodes-base64"], "not-exercised")


class Shared(Hosted):
    def test_nothing_is_sent_that_could_reach_another_user(self):
        scenarios = ["http/origin", "logging/levels", "subscriptions/subscribe", "roots", "cancellation/race"]
        self.run_on({}, *scenarios, status=1, revision=LEGACY)
        methods = {line.get("method") for line in self.received()}
        risky = {"DELETE", "logging/setLevel", "resources/unsubscribe", "notifications/roots/list_changed"}
        self.assertEqual(methods & risky, set())
        cancelled = {line["params"]["requestId"] for line in self.received("notifications/cancelled")}
        answered = {line["id"] for line in self.received() if "result" in line}
        self.assertGreater(min((cancelled | answered) - {"mcpspar-absent"}), 10**8)

    def test_what_is_excluded_is_never_used_and_the_rest_is(self):
        excluded = ["--exclude=pay*", "--exclude=vault://*/key", "--exclude=people://{id}/pay"]
        self.run_on({}, "prompts", "resources", "progress", status=1, options=excluded, stdio=True)
        sent = json.dumps(self.received())
        self.assertNotRegex(sent, "payroll|vault:|people:")
        self.assertRegex(sent, "test_simple_prompt.*test://static-text|test://static-text.*test_simple_prompt")

    def test_a_scenario_that_names_what_is_excluded_is_stopped(self):
        for request in (
            'request("resources/read", { uri = "people://7/pay" })',
            'listen({ resourceSubscriptions = { "a://b", "people://7/pay" } })',
        ):
            name = self.scenario(f"t:client():{request}")
            self.run_on({}, name, status=3, options=["--exclude=people://{id}/pay"], stdio=True)
            self.assertIn("which --exclude names", self.said)
            self.assertNotIn("people", json.dumps(self.received()))
