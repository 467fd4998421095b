"""The catalogue against the lists of the specification's statements, field bugs and official scenarios."""

import csv
import re
import unittest

from tests.support import ROOT, SHARED, listed

OBSERVABLE = {"passive", "provoked", "fixture"}

# The least share of the observable MUSTs and SHOULDs that has to be checked.
GROUPS = {
    "2026-07-28": (r"2026-07-28/(?!basic/authorization)", 0.97, 0.90),
    "2025-11-25 and tasks": (r"2025-11-25/(?!basic/authorization)|sep-2663", 0.95, 0.85),
    "authorization": (r".*/basic/authorization", 0.95, 0.85),
}


def read_table(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def level_of(statement):
    return "SHOULD" if re.search("SHOULD|RECOMMENDED", statement["keyword"]) else "MUST"


def roles_of(statement):
    return {"both": ["client", "server"], "other": []}.get(statement["role"], [statement["role"]])


@unittest.skipUnless(SHARED.is_dir(), "the shared material is absent")
class Statements(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        paths = (SHARED / "spec" / "statements").glob("*.tsv")
        cls.statements = {row["key"]: row for path in paths for row in read_table(path)}
        cls.citing = {}
        for requirement in listed("requirements"):
            for key in requirement["statements"]:
                cls.citing.setdefault(key, []).append(requirement)

    def checks_of(self, key, role=None):
        citing = [requirement for requirement in self.citing.get(key, []) if requirement["status"] == "checked"]
        return [requirement for requirement in citing if role in (None, *requirement["roles"])]

    def test_every_statement_is_cited_and_nothing_else(self):
        self.assertEqual(sorted(self.statements.keys() ^ self.citing.keys()), [])

    def test_a_statement_is_cited_for_each_role_that_it_binds(self):
        uncited = [
            (key, role)
            for key, row in self.statements.items()
            if row["class"] != "duplicate"
            for role in roles_of(row)
            if not any(role in requirement["roles"] for requirement in self.citing[key])
        ]
        self.assertEqual(uncited, [])

    def test_enough_of_the_observable_statements_are_checked(self):
        for name, (pattern, *floors) in GROUPS.items():
            for level, floor in zip(("MUST", "SHOULD"), floors):
                duties = [
                    (key, role)
                    for key, row in self.statements.items()
                    if re.match(pattern, key) and row["class"] in OBSERVABLE and level_of(row) == level
                    for role in roles_of(row)
                ]
                missed = [duty for duty in duties if not self.checks_of(*duty)]
                in_part = [duty for duty in duties if any("partial" in check for check in self.checks_of(*duty))]
                print(
                    f"{name}: of {len(duties)} observable {level}s, counted for each role that they bind, "
                    f"{len(duties) - len(missed) - len(in_part)} are checked in full and {len(in_part)} in part"
                )
                with self.subTest(name, level=level):
                    self.assertLessEqual(len(missed), (1 - floor) * len(duties), missed)

    def test_a_level_follows_the_keywords_unless_a_reading_says_why_not(self):
        def is_explained(requirement):
            rows = [self.statements[key] for key in requirement["statements"] if key in self.statements]
            levels = {level_of(row) for row in rows if row["class"] != "duplicate"}
            return levels <= {requirement["level"]} or "reading" in requirement

        checked = {requirement["id"]: requirement for key in self.citing for requirement in self.checks_of(key)}
        self.assertEqual([id for id, requirement in checked.items() if not is_explained(requirement)], [])

    def test_a_statement_is_cited_at_its_own_revision(self):
        strays = [
            (key, requirement["id"])
            for key in self.citing
            for requirement in self.checks_of(key)
            if key[0].isdigit() and key.split("/")[0] not in requirement["revisions"]
        ]
        self.assertEqual(strays, [])

    def test_every_field_bug_has_a_seeded_fault(self):
        faults = "".join(path.read_text() for path in (ROOT / "peers" / "reference" / "faults").rglob("*.lua"))
        cases = {row["case"] for row in read_table(SHARED / "field-bugs.tsv")}
        cases |= {row["case"] for row in read_table(SHARED / "cases" / "field" / "reports.tsv")}
        self.assertEqual(sorted(cases ^ set(re.findall(r'"(F\d\d)"', faults))), [])

    def test_every_scenario_that_the_official_suite_requires_has_a_counterpart(self):
        contract = (SHARED / "official-contract.md").read_text()
        scenarios = listed("scenarios")
        for role, count, text in re.findall(r"\*\*(Server|Client), [^*]*\((\d+)\):\*\*(.*)", contract):
            required = set()
            for stem, endings in re.findall(r"`([^`{]*)\{?([^`}]*)\}?`", text):
                required.update(stem + ending for ending in endings.split(","))
            self.assertEqual(len(required), int(count))
            named = {name for row in scenarios if role.lower() in row["roles"] for name in row.get("official", [])}
            with self.subTest(role, count=count):
                self.assertEqual(sorted(required - named), [])
