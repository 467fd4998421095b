"""--baseline: known failures do not fail the run, and never count as passes."""

from datetime import datetime, timedelta, timezone

from tests.support import PINNED, Case, over_http, reference, verdicts

ID = "lifecycle:discover:answered"
FAULTY = ["--requirement", ID, *PINNED, "--", *reference("server", "lists no versions")]
GOOD = ["--", *reference("server")]
DISCOVER = ["--scenario", "server/lifecycle/discover"]


class WithBaseline(Case):
    def with_baseline(self, text, arguments=FAULTY, status=0):
        return self.judge("server", "--baseline", self.write("known.yml", text), *arguments, status=status)


class Baseline(WithBaseline):
    def test_a_known_failure_is_still_a_failure(self):
        results = self.with_baseline(f"expected: [{ID}]")
        self.assertEqual(verdicts(results)[ID], "fail")
        self.assertRegex(self.last.stdout, f"known +{ID}")
        self.assertIn(f"- {ID} (MUST, 2026-07-28) # TODO", (self.folder / "out" / "results.tap").read_text())
        self.assertIn('failures="0"', (self.folder / "out" / "junit.xml").read_text().splitlines()[1])

    def test_an_entry_covers_only_what_it_is_narrowed_to(self):
        for narrowing, status in [
            ("transport: stdio", 0),
            ("transport: http", 1),
            ("scenario: server/lifecycle", 0),
            ("scenario: server/mrtr/*", 1),
            ("revision: 2025-11-25", 1),
            ("role: server", 0),
            ("role: client", 1),
        ]:
            with self.subTest(narrowing):
                self.with_baseline(f"expected:\n  - id: {ID}\n    reason: soon\n    {narrowing}\n", status=status)

    def test_a_stale_entry_fails_the_run(self):
        self.with_baseline(f"\n# fixed\nexpected:\n- {ID}", ["--requirement", ID, "--", *reference("server")], status=1)
        self.assertIn(f"STALE known.yml:3: {ID} now passes", self.last.stdout)

    def test_an_entry_is_stale_unless_a_run_that_could_break_it_was_left_out(self):
        version, shape = "lifecycle:version:unsupported-32022", "jsonrpc:message:well-formed"
        opening = "server/lifecycle/unsupported-version/opening"
        for entry, filters, is_stale in [
            (ID, DISCOVER, True),
            (ID, ["--revision", "2026-07-28", "--transport", "stdio", "--requirement", ID], True),
            (version, ["--scenario", opening], False),
            (f"{{id: {version}, scenario: {opening}}}", ["--scenario", opening], True),
            (shape, DISCOVER, False),
            (f"{{id: {shape}, scenario: {DISCOVER[1]}}}", DISCOVER, True),
            (f"{{id: {shape}, scenario: {DISCOVER[1]}}}", [*DISCOVER, "--revision", "2026-07-28"], False),
            (shape, ["--revision", "2025-11-25"], False),
            (ID, [*DISCOVER, "--shard", "1/2"], True),
            (version, ["--requirement", version, "--shard", "1/2"], False),
        ]:
            with self.subTest(entry, filters=filters):
                results = self.with_baseline(f"expected:\n- {entry}", [*filters, *PINNED, *GOOD], status=int(is_stale))
                self.assertEqual(len(results["stale"]), is_stale)

    def test_an_expired_entry_waives_nothing_and_fails_the_run(self):
        today = datetime.now(timezone.utc).date()
        for section in ("expected", "flaky"):
            self.with_baseline(f"{section}: [{{id: {ID}, expires: {today + timedelta(1)}}}]")
            results = self.with_baseline(f"{section}: [{{id: {ID}, expires: {today - timedelta(1)}}}]", status=1)
            self.assertEqual([blocker["kind"] for blocker in results["gate"]["blockers"]], ["expired", "failure"])
        self.with_baseline(f"flaky: [{{id: {ID}, expires: 2020-02-29}}]", [*DISCOVER, *GOOD], status=1)
        self.assertIn("known.yml:1 expired on 2020-02-29", self.last.stdout)

    def test_a_flaky_entry_may_fail_or_pass(self):
        self.assertEqual(verdicts(self.with_baseline(f"flaky: [{ID}]"))[ID], "fail")
        self.assertEqual(verdicts(self.with_baseline(f"flaky: [{ID}]", [*DISCOVER, *GOOD]))[ID], "pass")

    def test_an_empty_baseline_waives_nothing(self):
        for text in ("", "# nothing yet", "expected:", "expected: []"):
            self.with_baseline(text, status=1)

    def test_as_windows_saves_it(self):
        for encoding in ("utf-8-sig", "utf-16"):
            (self.folder / "known.yml").write_text(f"expected:\r\n  - {ID}  \r\n\r\n", encoding=encoding)
            self.judge("server", "--baseline", "known.yml", *FAULTY, status=0)

    def test_mistakes_are_named_with_their_line(self):
        for text, cause in [
            (
                "expected:\n  - lifecycle:discover:answerd",
                f':2: no requirement is named "lifecycle:discover:answerd"; the nearest is {ID}',
            ),
            ("expect: []", ':1: unknown key "expect"'),
            (f"expected:\n  - id: {ID}\n    why: x", ':3: unknown key "why"'),
            (f"expected:\n  - id: {ID}\n    transport: HTTP", ":3: the transport is http or stdio"),
            (f"expected: {ID}", ':1: "expected" takes a list'),
            (f"- {ID}", ':1: a baseline starts with "expected:"'),
            ("expected:\n  - reason: x", ":2: an entry is a requirement ID"),
            (f"flaky:\n  - id: {ID}\n    expires: 01/02/2027", ':3: "expires" takes a date as YYYY-MM-DD'),
            (f"flaky:\n  - id: {ID}\n    expires: 2027-02-30", ':3: "expires" takes a date as YYYY-MM-DD'),
            (f"flaky:\n  - id: {ID}\n    scenario: server/lifecycle/discovr", ":3: no scenario matches"),
            ("expected: []\nexpected: []", ':2: "expected" is given twice'),
            ("expected: []\n---\nflaky: []", ":3: a second document"),
            ("expected: &loop [*loop]", ":1: this is nested too deeply"),
            ("server:\n- tools-list: wire-schema-valid", ":2: an entry is SCENARIO or SCENARIO:CHECK"),
            ("expected: [a\nb: c", ":2: did not find expected"),
        ]:
            with self.subTest(text):
                done = self.mcpspar("server", "--baseline", self.write("known.yml", text), *FAULTY, status=2)
                self.assertIn("known.yml" + cause, done.stderr)
        self.assertIn("No such file", self.mcpspar("server", "--baseline", "gone.yml", *FAULTY, status=2).stderr)
        (self.folder / "known.yml").write_text(f"expected:\n- id: {ID}\n  reason: déjà vu", encoding="cp1252")
        self.assertRegex(self.mcpspar("server", "--baseline", "known.yml", *FAULTY, status=2).stderr, ":3: .*UTF-8")


class OfficialFormat(WithBaseline):
    HANDSHAKE = ["--scenario", "server/lifecycle/handshake", "--revision", "2025-11-25", *PINNED, "--"]
    NAMELESS = reference("server", "answers initialize without serverInfo")

    def test_a_scenario_waives_its_counterparts_and_the_rest_are_named(self):
        text = "server:\n- server-initialize\n- caching\nclient:\n- auth/dpop\n"
        results = self.with_baseline(text, [*self.HANDSHAKE, *self.NAMELESS])
        waived = [row["id"] for row in results["requirements"] if row.get("waived")]
        self.assertEqual(waived, ["lifecycle:handshake:result-shape"])
        (notice,) = results["notices"]
        self.assertIn("known.yml:3: the official scenario caching has no counterpart", notice["message"])
        self.with_baseline(text, status=1)

    def test_one_check_does_not_waive_its_whole_scenario(self):
        self.with_baseline("server: [server-initialize:some-check]", [*self.HANDSHAKE, *self.NAMELESS], status=1)
        self.assertIn("server-initialize:some-check has no counterpart", self.last.stdout)

    def test_only_a_scenario_that_is_covered_in_full_can_be_stale(self):
        results = self.with_baseline("server: [server-initialize]", [*PINNED, *GOOD], status=1)
        self.assertEqual([entry["id"] for entry in results["stale"]], ["server-initialize"])
        self.assertEqual(self.with_baseline("server: [ping]", ["--scenario", "server/ping", *GOOD])["stale"], [])
        self.assertIn("ping passes as far as it has counterparts", self.last.stdout)


class Updating(Case):
    def update(self, *arguments, status=0):
        self.judge("server", "--baseline", "known.yml", "--update-baseline", *arguments, status=status)
        return (self.folder / "known.yml").read_text()

    def test_each_transport_adds_and_removes_its_own_entries(self):
        http = [*DISCOVER, "--requirement", ID, *over_http(reference("server", "lists no versions"))]
        entry = f"- id: {ID}\n  scenario: server/lifecycle/discover\n"
        entries = [f"{entry}  transport: {transport}\n" for transport in ("stdio", "http")]
        self.assertEqual(self.update(*FAULTY), "expected:\n" + entries[0])
        self.judge("server", "--baseline", "known.yml", *FAULTY, status=0)
        self.assertEqual(self.update(*http), "expected:\n" + "".join(entries))
        self.assertEqual(self.update(*DISCOVER, *GOOD), "expected:\n" + entries[1])

    def test_reasons_and_entries_that_were_not_judged_are_kept(self):
        kept = """\
# Ours.
expected:
- id: mrtr:retry:echoes-state
  reason: 'A client''s: née #12'
  expires: 2999-01-01
- id: jsonrpc:message:well-formed
flaky:
- id: lifecycle:discover:answered
  reason: "null"
"""
        self.write("known.yml", kept.replace("expected:\n", f"expected:\n- {ID}\n"))
        self.assertEqual(self.update(*DISCOVER, *GOOD), kept)
        self.assertIn("0 added, 1 taken out, 3 kept", self.last.stdout)
        self.assertNotIn("taken out", self.mcpspar("gate", "out", status=0).stdout)

    def test_comments_stay_with_their_entries(self):
        text = f"""\
expected:  # ours
  # about the stale one
  - {ID}  # and more
  # above
  - id: mrtr:retry:fresh-id
    reason: "né #1"  # beside
  - id: mrtr:retry:no-leak
    reason: |
      # one

# the end
"""
        (self.folder / "known.yml").write_text(text, encoding="utf-8-sig", newline="\r\n")
        updated = """\
# ours
# the end
expected:
# above
# beside
- id: mrtr:retry:fresh-id
  reason: 'né #1'
- id: mrtr:retry:no-leak
  reason: "# one\\n"
"""
        self.assertEqual(self.update(*DISCOVER, *GOOD), updated)

    def test_a_link_stays_a_link(self):
        (self.folder / "known.yml").symlink_to(self.write("shared.yml", f"expected: [{ID}]"))
        self.update(*DISCOVER, *GOOD)
        self.assertEqual((self.folder / "shared.yml").read_text(), "expected: []\n")

    def test_a_file_is_left_alone_unless_it_has_to_change_and_safely_can(self):
        for text, arguments, status in [
            (f"expected: [{ID}]  # still so\n", FAULTY, 0),
            (f"expected: [{{id: {ID}, expires: 2020-01-01}}]\n", FAULTY, 1),
            (f"expected: [{ID}]\n", [*DISCOVER, "--scenario", self.scenario("error('broken')"), *GOOD], 3),
        ]:
            with self.subTest(text):
                self.write("known.yml", text)
                self.assertEqual(self.update(*arguments, status=status), text)
        update = ["server", "--update-baseline", "--baseline"]
        self.assertIn("official", self.mcpspar(*update, self.write("o.yml", "server: []"), *FAULTY, status=2).stderr)
        self.assertIn("cannot write no/known.yml", self.mcpspar(*update, "no/known.yml", *FAULTY, status=3).stderr)
