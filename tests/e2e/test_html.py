"""report.html in headless Chromium. This makes the reports, and tests/browser/ uses them."""

import json
import os
import shutil
import subprocess
import unittest

from tests.e2e.samples import BROKEN, FAULTY, OPAQUE, Sampled
from tests.e2e.test_matrix import client, server
from tests.support import PINNED, ROOT, reference

CHROMIUM = shutil.which("chromium") or ""


def make_large(results):
    runs = results["scenarios"]
    results["scenarios"] += [{**runs[n % len(runs)], "name": f"client/many/{n:04}"} for n in range(1000)]


def make_odd(results):
    """Links that a results file from elsewhere could hold, and evidence that runs on past the fault."""
    for row in results["requirements"] + results["scenarios"]:
        row["link"] = "javascript:alert(1)"
        for holder in (row, row.get("example", {})):
            holder.pop("rerun", None)
            holder["transcript"] = "javascript:alert(1)"
    results["complete"] = False
    evidence = next(row for row in results["requirements"] if row["id"] == BROKEN)["example"]["evidence"]
    evidence.append({"seq": 99, "from": "client", "text": "-> ping", "raw": "{}"})


@unittest.skipIf(
    not CHROMIUM or CHROMIUM.startswith("/snap/"),
    "The browser test is skipped: it needs a chromium on PATH that is not a snap.",
)
class Page(Sampled):
    def test_in_chromium(self):
        def judge(out, *arguments, status):
            self.mcpspar("client", "--out", out, *arguments, status=status)

        judge("failed", *OPAQUE, "--require", "mrtr:retry:follows-bare-state", "--", *FAULTY, status=1)
        baseline = self.write("known.yml", f"expected: ['{BROKEN}']")
        judge("known", *OPAQUE, "--baseline", baseline, "--", *FAULTY, status=0)
        judge("good", *OPAQUE, "--name", "good", "--", *reference("client"), status=0)
        judge("unreached", "--", "sh", "-c", "echo '<i>last words' >&2", status=3)
        nameless = reference("server", "answers initialize without serverInfo")
        handshake = ["--scenario", "server/lifecycle/handshake", *PINNED]
        self.mcpspar("server", "--out", "repeated", *handshake, "--", *nameless, status=1)
        rounding = [*reference("gateway", "reads each number as a double"), "{upstream}"]
        messages = ["--scenario", "gateway/messages/same-era", "--revision", "2026-07-28"]
        self.mcpspar("gateway", "--out", "gateway", *messages, "--", *rounding, status=1)
        self.hostile("hostile")
        subjects = {"c": client(), "plain": server(), "broken": server("fails every prompts/list")}
        subjects["nameless"] = server("names itself only in some results")
        self.write("mcpspar.yml", json.dumps({"subjects": subjects}))
        self.mcpspar("matrix", "--out", "matrix", status=1)
        self.edited("failed", "large", make_large)
        self.edited("failed", "odd", make_odd)
        self.mcpspar("report", "good", "failed", "hostile", "--out", "compared", status=1)

        done = subprocess.run(
            ["node", ROOT / "tests" / "browser" / "report.test.js"],
            cwd=self.folder,
            env={**os.environ, "CHROMIUM": CHROMIUM},
            capture_output=True,
            text=True,
            timeout=500,
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
