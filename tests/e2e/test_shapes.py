"""Our message shapes agree with the specification's schemas and examples, intact and mutated."""

import json
import os
import re
import unittest

from tests.support import ROOT, SHARED, Case, reference

SPEC = SHARED / "spec"
HERE = ROOT / "tests" / "e2e" / "shapes"

# Where the two may differ, as patterns for "shape | pointer | change | our answer". docs/schemas.md has the same list.
DIFFERENCES = {
    "the envelope has its own requirements": (
        r"^2026.* \| /_meta( \| (absent|\{.*)|/io.modelcontextprotocol/(protocolVersion|clientCapabilities) \| absent)"
        r" \| ours valid$"
    ),
    "so have resultType and the cache hints": r"^2026.* \| /(resultType|ttlMs|cacheScope) \| .* \| ours valid$",
    "a form's answer may have a fraction": (
        r"(elicitation/create result|input responses) \| (/\w+)?/content(/\w+)? \| .*0\.5.* \| ours valid$"
    ),
    "free JSON may have fractions and nulls": (
        r"^2026.*/(metadata|logging|completions|form|url|context|tools|(experimental|extensions)/key)(/key)?"
        r" \| (null|.*0\.5.*) \| ours valid$"
    ),
}


def examples_of(revision):
    folders = (SPEC / f"examples-{revision}").glob("*")
    return {folder.name: [json.loads(path.read_text()) for path in folder.iterdir()] for folder in folders}


@unittest.skipUnless(SPEC.is_dir(), "there is no ../shared/spec")
class Shapes(Case):
    def disagreements(self, revision):
        self.write("examples.json", json.dumps(examples_of(revision)))
        names = {
            "SHAPE_TESTS": str(HERE),
            "SHAPE_REVISION": revision,
            "SHAPE_SCHEMA": str(SPEC / "schema" / f"{revision}.json"),
            "SHAPE_EXAMPLES": str(self.folder / "examples.json"),
        }
        options = ["--scenario", HERE / "agreement.lua", "--revision", "2026-07-28", "--timeout", "60s"]
        self.mcpspar("server", *options, "--", *reference("server"), status=0, env=os.environ | names)
        *lines, count = (self.folder / "disagreements.txt").read_text().splitlines()
        print(f"{revision}: {count} mutations, {len(lines)} listed differences")
        return [f"{revision} {line}" for line in lines]

    def test_differ_only_as_listed(self):
        revisions = [path.stem for path in sorted(SPEC.glob("schema/20*.json"))]
        self.assertEqual(len(revisions), 5)
        found = [line for revision in revisions for line in self.disagreements(revision)]
        unlisted = [line for line in found if not any(re.search(pattern, line) for pattern in DIFFERENCES.values())]
        self.assertEqual(unlisted[:20], [])
        for reason, pattern in DIFFERENCES.items():
            self.assertTrue(any(re.search(pattern, line) for line in found), reason)
