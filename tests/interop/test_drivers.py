"""The included drivers' own work, whatever their SDKs do: fixtures, commands, survival and installation."""

import json
import os
import shutil
import subprocess

from tests.support import DRIVERS, ROOT, Case, over_http, verdicts

FIXTURES = ROOT / "tests" / "interop" / "fixtures.lua"
LEGACY = ["2025-11-25"]
BOTH_ERAS = ["2026-07-28", *LEGACY]

# Modes bind root only without this capability.
BOUND = ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []


def run(program, *arguments, **variables):
    environment = {**os.environ, **variables}
    return subprocess.run(
        [program, *arguments], input="", env=environment, capture_output=True, encoding="utf-8", timeout=300
    )


class AnyDriver:
    """`sdk` is the folder, and `revisions` the newest of each era that it speaks."""

    # Each revision on stdio costs several starts of the server, and its fixtures are the same code as on HTTP.
    is_slow_to_start = False

    def assert_client_holds(self, body):
        options = ["--revision", self.revisions[0], "--timeout", "20s"]
        self.assert_holds("client", body, *options, "--", DRIVERS / self.sdk / "client", fields='since = "2025-11-25",')

    def test_fixtures(self):
        server = DRIVERS / self.sdk / "server"
        options = ["--scenario", FIXTURES, "--timeout", "20s", "--out", "out"]
        for revision in self.revisions:
            options += ["--revision", revision]
        for arguments in [over_http([server, "--port"])] + [["--", server, "--stdio"]] * (not self.is_slow_to_start):
            with self.subTest(arguments[0]):
                done = self.mcpspar("server", *options, *arguments)
                results = self.results()
                for revision in self.revisions:
                    self.assertEqual(verdicts(results, revision)["fixtures:contract:kept"], "pass", done.stdout)

    def test_a_wrong_command_line(self):
        done = run(DRIVERS / self.sdk / "server", "--port", "70000")
        self.assertEqual((done.returncode, done.stdout), (2, ""))
        self.assertIn("usage: server", done.stderr)

    def test_headers_progress_timeouts_and_unknown_methods(self):
        self.assert_client_holds("""
            local server = t:server()
            server:on("tools/call", function(call)
              call:notify("notifications/progress", { progressToken = call.meta.progressToken, progress = 1 })
            end)
            local connection = t:control(t.subject:connect(server, { headers = { ["X-Key"] = "k" } }))
            local options = { progress = true, timeout_ms = 1000 }
            local slow = connection:send("tools/call", { name = "test_simple_text" }, options)
            check:equal(values.get(slow:await("progress"), "params", "progress"), 1)
              :failed(slow:wait())
              :equal(server:await("tools/call").headers["x-key"], t.transport == "http" and "k" or nil)
              :equal(connection:try("no/such").report.message.unsupported, "the method no/such")
        """)

    def test_closing_ends_a_call_and_its_connection(self):
        self.assert_client_holds("""
            local server = t:server()
            server:on("tools/call", function() end)
            local connection = t:control(t.subject:connect(server))
            local stuck = connection:send("tools/call", { name = "test_simple_text" })
            local call = server:await("tools/call")
            check:succeeded(connection:close())
              :failed(stuck:wait())
              :that(t:wait(function() return not call:is_open() end), "the end of the connection")
              :succeeded(t.subject:connect(t:server()))
        """)


class TypeScriptV1(AnyDriver, Case):
    sdk, revisions = "typescript-v1", LEGACY


class TypeScriptV2(AnyDriver, Case):
    sdk, revisions = "typescript-v2", BOTH_ERAS

    def test_listening_and_watching(self):
        body = """
            local server = t:server()
            local connection = t:control(t.subject:connect(server))
            local subscription = connection:listen({ promptsListChanged = true })
            server:publish("notifications/prompts/list_changed")
            check:equal(values.get(connection:await("notification"), "method"), "notifications/prompts/list_changed")
            subscription:cancel()
            check:equal(subscription:ending(), "local")

            local watched = t:server()
            local watcher = t:control(t.subject:connect(watched, { watch = true }))
            watched:publish("notifications/tools/list_changed")
            check:that(values.has(values.get(watcher:await("catalogue"), "names"), "test_simple_text"), "the tools")
        """
        self.assert_client_holds(body)


class PythonV1(AnyDriver, Case):
    sdk, revisions, is_slow_to_start = "python-v1", LEGACY, True


class PythonV2(AnyDriver, Case):
    sdk, revisions = "python-v2", BOTH_ERAS


class FastMcp(AnyDriver, Case):
    sdk, revisions, is_slow_to_start = "fastmcp", BOTH_ERAS, True


class Installation(Case):
    def test_a_read_only_driver_installs_in_the_cache(self):
        prefix, cache = self.folder / "drivers", self.folder / "cache"
        shutil.copytree(DRIVERS, prefix, ignore=shutil.ignore_patterns("node_modules", ".[!n]*", ".node"))
        (prefix / "typescript-v2").chmod(0o555)
        first, second = (run(*BOUND, prefix / "typescript-v2" / "client", XDG_CACHE_HOME=str(cache)) for _ in range(2))
        self.assertIn(f"mcpspar: installing the npm packages of {cache}/mcpspar/", first.stderr)
        self.assertEqual(json.loads(first.stdout)["name"], "@modelcontextprotocol/client")
        self.assertEqual((second.stdout, second.stderr), (first.stdout, ""))
