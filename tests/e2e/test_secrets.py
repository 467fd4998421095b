"""Credentials, and what a server's resources and prompts hold, stay out of all that a run writes."""

import json
import os
import shlex
import subprocess

from tests.support import URL, Case, subject, verdicts

SECRET = "s3cret-0123456789"
SERVER = subject("private_server")
FAILS = 't:control(t:client():request("server/discover")); check:that(false, "luck")'
READS = """
    local client = t:client()
    check:succeeded(client:request("resources/read", { uri = "file:///diary" }))
    check:succeeded(client:request("prompts/get", { name = "private" }))
"""


class Secrets(Case):
    def test_a_credential_on_the_command_line_is_masked_and_the_rerun_asks_for_it(self):
        name = self.scenario(FAILS)
        for words, variable in [
            (["env", f"DB_PASSWORD={SECRET}", *SERVER], "DB_PASSWORD"),
            ([*SERVER, "--api-key", SECRET], "API_KEY"),
            ([*SERVER, f"--auth-token={SECRET}"], "AUTH_TOKEN"),
            ([*SERVER, f"postgres://me:{SECRET}@localhost/db"], "ME"),
            (["sh", "-c", f"STRIPE_KEY='{SECRET}' {shlex.join(SERVER)} --key {SECRET}"], "STRIPE_KEY"),
        ]:
            with self.subTest(words):
                results = self.judge("server", "-v", "--scenario", name, "--", *words, status=1)
                self.assertNotIn(SECRET, self.written() + self.last.stderr)
                rerun = ["sh", "-c", results["scenarios"][0]["rerun"]]
                options = {"cwd": self.folder, "capture_output": True, "text": True}
                self.assertIn(variable, subprocess.run(rerun, **options).stderr)
                environment = {**os.environ, variable: SECRET, "KEY": SECRET}
                self.assertEqual(subprocess.run(rerun, env=environment, **options).returncode, 1)

    def test_a_credential_in_the_url_in_a_header_or_in_what_a_started_server_prints_is_masked(self):
        start = f"echo using {SECRET} and more-{SECRET[::-1]}; exit 1"
        naming = ["--url", f"{URL}?key={SECRET}", "--header", f"X-Mine: more-{SECRET[::-1]}", "--start", start]
        self.judge("server", *naming, status=3)
        self.assertIn("using [redacted] and [redacted]", self.last.stderr)
        self.assertNotRegex(self.written(), f"{SECRET}|{SECRET[::-1]}")

    def test_a_credential_that_comes_in_two_reads_is_masked(self):
        body = """
            local client = t:client()
            t:control(client:request("server/discover"))
            local login = client:send("test/login")
            t:wait(function() return login.channel.server.size > 0 end)
            client:request("server/discover")
            check:equal(login:wait().result.access_token:sub(-10), "01234" .. "56789")
        """
        self.assert_holds("server", body, "--", *SERVER)
        self.assertNotRegex(self.written(), r'issued-[\d\\"]|0123456789')
        self.mcpspar("check", "--include", "test.lua", "out", status=0)

    def assert_checked_alike(self, results, status):
        checked = self.mcpspar("check", "--include", "test.lua", "out", "--format", "json", status=status)
        judged = [
            {id: verdict for id, verdict in verdicts(one).items() if not verdict.startswith("not-")}
            for one in (results, json.loads(checked.stdout))
        ]
        self.assertEqual(*judged)

    def test_a_mask_breaks_no_requirement(self):
        self.scenario(FAILS)
        results = self.judge("server", "--scenario", "server/tools/call", "--call", "coin={}", "--", *SERVER, status=0)
        self.assertEqual(verdicts(results)["tools:result:fits-output-schema"], "pass")
        self.assert_checked_alike(results, 0)

    def test_what_resources_and_prompts_hold_is_judged_and_not_stored(self):
        results = self.assert_holds("server", READS, "-v", "--", *SERVER)
        self.assertNotRegex(self.written(), "private (text|prompt)|cHJpdmF0")
        self.assert_checked_alike(results, 0)

        results = self.judge("server", "--scenario", "test.lua", "--", *SERVER, "bad-blob", status=1)
        self.assertNotIn("private text", self.written())
        self.assert_checked_alike(results, 1)

        self.assert_holds("server", READS, "--keep-content", "--", *SERVER)
        self.assertIn("private text", self.written())
