"""Runs the built program, named by $MCPSPAR, in a scratch folder."""

import json
import os
import re
import resource
import shlex
import subprocess
import sys
import tempfile
import textwrap
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SHARED = ROOT.parent / "shared"
DRIVERS = ROOT / "peers" / "drivers"
MCPSPAR = str(Path(os.environ.get("MCPSPAR", ROOT / "build" / "mcpspar")).resolve())
URL = "http://127.0.0.1:{port}/mcp"

# The first version of the catalogue is small and never grows, so a whole run of it is quick.
PINNED = ["--catalogue", "1"]

# What a test's scenario can check, when it has no built-in requirement in mind.
OWN_REQUIREMENT = 'requirement "test:own:holds" { level = "MUST", role = "both", summary = "It holds." }\n'


def reference(role, mutation=""):
    return [MCPSPAR, "internal", "reference", role, mutation]


def subject(name, *arguments):
    return [sys.executable, str(ROOT / "tests" / "e2e" / "subjects" / f"{name}.py"), *arguments]


def over_http(command):
    """The options that start a server whose last argument is its port."""
    return ["--url", URL, "--start", f"exec {shlex.join(map(str, command))} {{port}}"]


def capped():
    """For preexec_fn. AddressSanitizer reserves far more address space than it uses, and so goes without."""
    if not os.environ.get("ASAN_OPTIONS"):
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))


def verdicts(results, revision="2026-07-28"):
    return {row["id"]: row["verdict"] for row in results["requirements"] if row["revision"] == revision}


def listed(*arguments):
    return json.loads(subprocess.check_output([MCPSPAR, "list", *arguments, "--format", "json"]))


def tool_python(folder=ROOT / "tests" / "packages"):
    """An interpreter that has what the folder pins: by default, pip and pytest."""
    find = ["sh", "-c", '. peers/drivers/python.sh && find_python "$0"', folder]
    return subprocess.check_output(find, cwd=ROOT, text=True).strip()


def blocks(page, language):
    """The examples in a page of the manual."""
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)


class Case(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def mcpspar(self, *arguments, status=None, **options):
        done = subprocess.run(
            [MCPSPAR, *map(str, arguments)],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=500,
            **options,
        )
        self.assertNotRegex(done.stderr, "Sanitizer|runtime error:")
        if status is not None:
            self.assertEqual(done.returncode, status, done.stdout[-6000:] + done.stderr)
        return done

    def judge(self, role, *arguments, status, **options):
        """Returns results.json, and leaves the run in self.last."""
        self.last = self.mcpspar(role, "--out", "out", *arguments, status=status, **options)
        return self.results()

    def results(self, out="out"):
        return json.loads((self.folder / out / "results.json").read_text())

    def written(self):
        """All that the last run printed, and left under out."""
        return self.last.stdout + "".join(path.read_text() for path in (self.folder / "out").rglob("*.*"))

    def write(self, name, text):
        (self.folder / name).write_text(textwrap.dedent(text).lstrip("\n"))
        return name

    def scenario(self, body, name="test.lua", fields=""):
        """A scenario whose body starts on line 4, and asserts through `check`."""
        head = f'return scenario {{ {fields} run = function(t, case)\nlocal check = t:check("test:own:holds")\n'
        return self.write(name, OWN_REQUIREMENT + head + textwrap.dedent(body).strip() + "\nend }\n")

    def assert_holds(self, role, body, *arguments, fields=""):
        results = self.judge(role, "--scenario", self.scenario(body, fields=fields), *arguments, status=0)
        self.assertEqual({run["verdict"] for run in results["scenarios"]}, {"pass"})
        return results

    def transcript(self, run):
        return [json.loads(line) for line in (self.folder / "out" / run["transcript"]).read_bytes().splitlines()]
