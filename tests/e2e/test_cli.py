"""The command line: help, mistakes, list and explain."""

import re

from tests.support import Case, listed, reference

FOUNDING = """
lifecycle:mode:legacy-never-probes lifecycle:mode:pin-never-handshakes lifecycle:mode:prior-discover-zero-rtt
lifecycle:discover:basic lifecycle:discover:retry-on-32022 lifecycle:discover:network-error-raises
lifecycle:discover:fallback-method-not-found lifecycle:envelope:stamped-on-every-request
lifecycle:envelope:header-matches-meta subscriptions:listen:client:graceful-close
subscriptions:listen:client:lost mrtr:retry:echoes-state
""".split()


class Usage(Case):
    def test_version(self):
        self.assertRegex(self.mcpspar("--version", status=0).stdout, r"^mcpspar \d+\.\d+\.\d+\n$")

    def test_every_command_has_help_with_an_example(self):
        names = "server client run gate report diff list explain selftest serve proxy check replay".split()
        for command in ([], *([name] for name in names)):
            with self.subTest(command):
                text = self.mcpspar(*command, "--help", status=0).stdout
                self.assertRegex(text, rf"Examples?:\n  mcpspar {''.join(command)}")

    def test_help_names_every_option_that_a_command_takes(self):
        for command in self.mcpspar("internal", "complete", "", status=0).stdout.split():
            taken = self.mcpspar("internal", "complete", command, "--", status=0).stdout.split()
            named = re.findall(r"--[a-z-]+", self.mcpspar(command, "--help", status=0).stdout)
            self.assertEqual(set(taken) - set(named) - {"--", "--help"}, set(), command)

    def test_an_option_after_the_command_is_pointed_out(self):
        self.assertIn('--out follows "--"', self.mcpspar("server", "--", "true", "--out", "x", status=3).stderr)

    def test_a_drivers_outcome_without_an_id_is_named(self):
        hello = '{"protocol":1,"name":"n","version":"1","revisions":["2025-11-25"],"transports":["http"],"features":[]}'
        driver = ["sh", "-c", 'echo "$0"; while read -r _; do echo "$1"; done', hello, '{"result": {}}']
        self.assertIn('neither the "id"', self.mcpspar("client", "--", *driver, status=3).stderr)

    def test_check_takes_the_folder_of_a_run(self):
        self.mcpspar("server", "--scenario", "server/lifecycle/discover", "--out", "run", "--", *reference("server"))
        self.assertIn("PASSED", self.mcpspar("check", "run", status=0).stdout)

    def test_mistakes_are_named(self):
        driver = ["--", *reference("client")]
        for arguments, cause in [
            ([], "Usage"),
            (["sever"], 'unknown command "sever"; the nearest is server'),
            (["client"], "name the driver"),
            (["client", "./driver"], 'after "--"'),
            (["client", "--url", "http://127.0.0.1:1/", *driver], "client has no option --url"),
            (["client", "--scenarios=x", *driver], "no option --scenarios; the nearest is --scenario;"),
            (["client", "--jobs"], "--jobs needs a value"),
            (["client", "--jobs", "0", *driver], '--jobs takes a whole number from 1 to 256, not "0"'),
            (["client", "--timeout", "5h", *driver], "--timeout takes a duration"),
            (["client", "--timeout", "nan", *driver], "--timeout takes a duration"),
            (["client", "--format", "xml", *driver], "--format takes"),
            (["client", "--transport", "ws", *driver], "http or stdio"),
            (["client", "--revision", "2026-07-29", *driver], "there are 2026-07-28, 2025-11-25"),
            (["client", "--profile", "negotiate", *driver], "negotiation, recovery"),
            (["client", "--scenario", "server/*", *driver], "only one for a server"),
            (["client", "--scenario", "ping/answer", *driver], "the nearest is client/ping/answer"),
            (["client", "--scenario", "gone.lua", *driver], "gone.lua: No such file"),
            (["client", "--requirement", "mrtr:retry:echos-state", *driver], "nearest is mrtr:retry:echoes-state"),
            (["client", "--requirement", "mrtr:round:*", *driver], "no requirement that binds a client"),
            (["client", "--out", "/dev/null/reports", *driver], "cannot write to /dev/null/reports"),
            (["server"], "name one server"),
            (["server", "--url", "http://127.0.0.1:1/", "--", "x"], "name one server"),
            (["server", "http://127.0.0.1:1/"], "URL goes after --url"),
            (["server", "--", "http://127.0.0.1:1/"], "URL goes after --url"),
            (["server", "--", "node server.js"], "no shell reads"),
            (["server", "--", "DEBUG=1", "node"], "no shell reads"),
            (["server", "--baseline", "gone.yml", "--", "x"], "--update-baseline writes a new one"),
            (["check", "."], "holds no transcripts"),
            (["server", "--url", "127.0.0.1:1/mcp"], "http:// or https://"),
            (["server", "--url", "http://me:secret@127.0.0.1:1/"], "use --header"),
            (["server", "--url", "http://127.0.0.1:{port}/"], "needs --start"),
            (["server", "--url", "http://127.0.0.1:1/", "--header", "Bearer x"], "'Name: value'"),
            (["server", "--transport", "http", "--", "x"], "--transport contradicts"),
            (["server", "--shard", "0/2", "--", "x"], "--shard takes I/N"),
            (["server", "--shard", "3/2", "--", "x"], "--shard takes I/N"),
            (["server", "--catalogue", "999", "--", "x"], "version 999 of the catalogue is pinned"),
            (["server", "--update-baseline", "--", "x"], "needs --baseline FILE"),
            (["gate"], "gate takes results"),
            (["gate", "x", "--min-coverage", "must=101"], "--min-coverage takes a percentage"),
            (["gate", "x", "--min-coverage", "must=100,shall=1"], "--min-coverage takes a percentage"),
            (["gate", "x", "--min-coverage", "must="], "--min-coverage takes a percentage"),
            (["diff", "x"], "diff takes two results"),
            (["run"], "mcpspar.yml: No such file"),
            (["list"], '"scenarios" or "requirements"'),
            (["explain", "discover:basic"], "nearest is lifecycle:discover:basic"),
        ]:
            with self.subTest(arguments):
                done = self.mcpspar(*arguments, status=2)
                self.assertIn(cause, done.stderr)
                self.assertEqual(done.stdout, "")


class Browsing(Case):
    def test_the_founding_requirements_are_checked(self):
        status = {row["id"]: row["status"] for row in listed("requirements")}
        self.assertEqual({status.get(name) for name in FOUNDING}, {"checked"})

    def test_every_requirement_links_to_each_of_its_revisions_and_can_be_triggered(self):
        for row in listed("requirements"):
            with self.subTest(row["id"]):
                self.assertEqual(set(row["links"]), set(row["revisions"]))
                has_check = row["passive"] or row["scenarios"] or "matrix" in row["needs"]
                self.assertEqual(row["status"] == "checked", bool(has_check))

    def test_each_case_is_a_scenario_and_filters_apply(self):
        names = [row["name"] for row in listed("scenarios", "--scenario", "client/lifecycle/fallback")]
        self.assertIn("client/lifecycle/fallback/bare-404", names)
        on_stdio = listed("scenarios", "--scenario", "client/*/fallback/*", "--transport", "stdio")
        self.assertLessEqual({row["name"] for row in on_stdio}, set(names) - {"client/lifecycle/fallback/bare-404"})
        self.assertEqual(len(on_stdio), 4)
        by_requirement = listed("scenarios", "--requirement", "mrtr:retry:no-leak")
        self.assertEqual({row["name"].split("/")[2] for row in by_requirement}, {"parallel", "later-call"})

    def test_explain(self):
        text = self.mcpspar("explain", "lifecycle:discover:retry-on-32022", status=0).stdout
        self.assertIn("SHOULD: breaking it is a warn", text)
        self.assertIn("client/lifecycle/unsupported-version", text)
        self.assertIn("/specification/2026-07-28/basic/versioning#protocol-version-negotiation\n", text)
