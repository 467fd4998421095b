"""The action and the examples of docs/examples/, with their own commands.

No CI service is here, so these tests do what each service's manual says that it does with the keys
that the examples use, and fail on any other key.
"""

import functools
import json
import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.support import PINNED, ROOT, Case

EXAMPLES = ROOT / "docs" / "examples"
GOOD = "is modern only"
FAULT = "has no discovery"
BROKEN = "lifecycle:discover:answered"


def setUpModule():
    """Runs scripts/install once, on a copy of the source. Each job then gets what that installed."""
    scratch = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(scratch.cleanup)
    source, prefix = Path(scratch.name, "source"), Path(scratch.name, "prefix")
    built = shutil.ignore_patterns(".*", "build", "build-*", "dist", "node_modules")
    shutil.copytree(ROOT, source, symlinks=True, ignore=built)
    # The optimiser would take most of the time.
    for command in (
        ["cmake", "-S", source, "-B", source / "build-install", "-DCMAKE_C_FLAGS_RELEASE=-O0"],
        [source / "scripts" / "install", prefix],
    ):
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    (source / "scripts" / "install").write_text(f'#!/bin/sh\nmkdir -p "$1" && cp -Rsf {prefix}/. "$1"\n')
    Example.source = source


def pinned(path):
    """The example, at the version of the catalogue that is quickest to play."""
    text, count = re.subn(r"--catalogue \d+", " ".join(PINNED), path.read_text())
    assert count or path.parent != EXAMPLES, f"{path} pins no catalogue"
    return text


@functools.cache
def read_yaml(path):
    command = ["node", ROOT / "tests" / "node_modules" / "yaml" / "bin.mjs", "--json", "--single", "--strict"]
    return json.loads(subprocess.run(command, input=pinned(path).encode(), capture_output=True, check=True).stdout)


def expand(value, context):
    return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: str(context[match[1]]), value)


class Example(Case):
    def checkout(self, name, fault):
        """A user's repository. Its server is the reference one, from the build that the examples install."""
        folder = self.folder / name
        (folder / "tools").mkdir(parents=True)
        (folder / "tools" / "mcpspar").symlink_to(self.source)
        (folder / "my-server").write_text(f"#!/bin/sh\nexec mcpspar internal reference server {shlex.quote(fault)}\n")
        (folder / "my-server").chmod(0o755)
        return folder

    def bash(self, script, folder, environment):
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", script]
        self.last = subprocess.run(
            command, cwd=folder, env={**os.environ, **environment}, stdout=subprocess.PIPE, text=True, timeout=500
        )
        return self.last.returncode

    def assert_only(self, mapping, keys):
        self.assertLessEqual(set(mapping), set(keys.split()))


class GitHub(Example):
    def action(self, folder, given):
        """Runs action.yml, and leaves what it gave GitHub in self.given."""
        action = read_yaml(ROOT / "action.yml")
        self.assert_only(given, " ".join(action["inputs"]))
        inputs = {f"inputs.{name}": given.get(name, about.get("default")) for name, about in action["inputs"].items()}
        files = {name: folder / f".{name}" for name in ("GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
        for path in files.values():
            path.write_text("")
        [step] = action["runs"]["steps"]
        self.assertEqual(action["outputs"]["status"]["value"], "${{ steps.%s.outputs.status }}" % step["id"])
        environment = {name: expand(value, inputs) for name, value in step["env"].items()}
        environment.update(files, RUNNER_TEMP=folder / ".temp", GITHUB_ACTION_PATH=folder / "tools" / "mcpspar")
        status = self.bash(step["run"], folder, environment)
        self.given = {name: path.read_text() for name, path in files.items()}
        return status

    def step(self, step, folder, context):
        self.assert_only(step, "uses with if continue-on-error")
        given = {name: expand(str(value), context) for name, value in step["with"].items()}
        kind = step["uses"].split("@")[0]
        if kind == "actions/upload-artifact":
            shutil.copytree(folder / given["path"], self.artifacts / given["name"])
        elif kind == "actions/download-artifact":
            for artifact in self.artifacts.glob(given["pattern"]):
                shutil.copytree(artifact, folder / given["path"] / artifact.name)
        elif kind != "actions/checkout":
            self.assertEqual(kind, "./tools/mcpspar")
            return self.action(folder, given)
        return 0

    def job(self, name, fault, context):
        job = read_yaml(EXAMPLES / "github-actions.yml")["jobs"][name]
        self.assert_only(job, "runs-on strategy steps needs if")
        folder = self.checkout(f"{name}-{len(list(self.folder.iterdir()))}", fault)
        status = 0
        for step in job["steps"]:
            if status == 0 or step.get("if") == "${{ !cancelled() }}":
                own = self.step(step, folder, context)
                status = status or (0 if step.get("continue-on-error") else own)
        return status

    def workflow(self, fault):
        self.artifacts = self.folder / "artifacts"
        shards = read_yaml(EXAMPLES / "github-actions.yml")["jobs"]["judge"]["strategy"]["matrix"]["shard"]
        for shard in shards:
            self.assertEqual(self.job("judge", fault, {"matrix.shard": shard, "strategy.job-total": len(shards)}), 0)
            self.assertEqual(self.given["GITHUB_STEP_SUMMARY"], "")
        return self.job("gate", fault, {})

    def test_a_good_server_passes_but_not_with_a_shard_missing(self):
        self.assertEqual(self.workflow(GOOD), 0, self.last.stdout)
        self.assertIn("PASSED\n", self.given["GITHUB_STEP_SUMMARY"])
        self.assertIn("\n::notice title=mcpspar%3A PASSED::", self.last.stdout)
        self.assertEqual(self.given["GITHUB_OUTPUT"], "status=0\n")
        self.assertTrue(shutil.which("mcpspar", path=self.given["GITHUB_PATH"].strip()))

        for lost in ("shard-2", "reports"):
            shutil.rmtree(self.artifacts / lost)
        self.assertEqual(self.job("gate", "", {}), 3)
        self.assertRegex(self.given["GITHUB_STEP_SUMMARY"], "COULD NOT JUDGE.*incomplete")

    def test_a_faulty_server_fails_with_annotations_and_reports(self):
        self.assertEqual(self.workflow(FAULT), 1, self.last.stdout)
        self.assertIn(f"\n::error title=fail%3A {BROKEN.replace(':', '%3A')} ", self.last.stdout)
        self.assertIn(BROKEN, self.given["GITHUB_STEP_SUMMARY"])
        self.assertEqual(self.given["GITHUB_OUTPUT"], "status=1\n")
        self.assertTrue((self.artifacts / "reports" / "report.html").is_file())

    def test_the_action_takes_quotes_and_shows_no_earlier_summary(self):
        folder = self.checkout("plain", "")
        arguments = "server --scenario '*/lifecycle/discover'\n  -- sh -c 'exec ./my-server'  # a comment"
        self.assertEqual(self.action(folder, {"args": arguments}), 0)
        self.assertIn("PASSED, on a part of the scenarios", self.given["GITHUB_STEP_SUMMARY"])
        for wrong in ("server --no-such-option", ""):
            self.assertEqual(self.action(folder, {"args": wrong}), 2)
            self.assertEqual(self.given["GITHUB_STEP_SUMMARY"], "")


class GitLab(Example):
    def job(self, pipeline, name, fault, variables):
        job = {**pipeline["default"], **pipeline[name]}
        self.assert_only(job, "image stage parallel allow_failure before_script script artifacts")
        folder = self.checkout(f"{name}-{len(list(self.folder.iterdir()))}", fault)
        if name != pipeline["stages"][0]:
            shutil.copytree(self.artifacts, folder, dirs_exist_ok=True)
        status = self.bash("\n".join(job["before_script"] + job["script"]), folder, variables)
        self.assertEqual(job["artifacts"]["when"], "always")
        for path in job["artifacts"]["paths"]:
            shutil.copytree(folder / path, self.artifacts / path, dirs_exist_ok=True)
        return 0 if job.get("allow_failure") else status

    def pipeline(self, fault):
        """Returns the gate's status, and the JUnit report that GitLab would show."""
        self.artifacts = self.folder / "artifacts"
        pipeline = read_yaml(EXAMPLES / "gitlab-ci.yml")
        self.assertEqual(list(pipeline), ["stages", "variables", "default", *pipeline["stages"]])
        total = pipeline["judge"]["parallel"]
        for index in range(1, total + 1):
            variables = {"CI_NODE_INDEX": str(index), "CI_NODE_TOTAL": str(total)}
            self.assertEqual(self.job(pipeline, "judge", fault, variables), 0)
        status = self.job(pipeline, "gate", fault, {})
        return status, (self.artifacts / pipeline["gate"]["artifacts"]["reports"]["junit"]).read_text()

    def test_a_good_server_passes(self):
        status, junit = self.pipeline(GOOD)
        self.assertEqual(status, 0, self.last.stdout)
        self.assertIn('name="the gate is met"', junit)

    def test_a_faulty_server_fails(self):
        status, junit = self.pipeline(FAULT)
        self.assertEqual(status, 1, self.last.stdout)
        self.assertRegex(junit, rf'name="{BROKEN} [^>]*>\s*<failure')


class CTest(Example):
    def ctest(self, fault):
        folder = self.checkout("project", fault)
        (folder / "conformance.cmake").write_text(pinned(EXAMPLES / "conformance.cmake"))
        (folder / "CMakeLists.txt").write_text(
            f"""
            cmake_minimum_required(VERSION 3.18)
            project(mine NONE)
            add_executable(my-server IMPORTED)
            set_target_properties(my-server PROPERTIES IMPORTED_LOCATION "{folder}/my-server")
            enable_testing()
            include(conformance.cmake)
            """
        )
        script = """
            tools/mcpspar/scripts/install .local
            PATH=$PWD/.local/bin:$PATH
            cmake -S . -B build
            cd build
            ctest -R conformance.gate
        """
        status = self.bash(script, folder, {})
        return status, (folder / "build" / "conformance" / "reports" / "summary.md").read_text()

    def test_a_good_server_passes(self):
        status, summary = self.ctest(GOOD)
        self.assertEqual(status, 0, self.last.stdout)
        self.assertIn("0 tests failed out of 4", self.last.stdout)
        self.assertIn("PASSED\n", summary)

    def test_a_faulty_server_fails_and_still_has_its_report(self):
        status, summary = self.ctest(FAULT)
        self.assertNotEqual(status, 0)
        self.assertIn(BROKEN, summary)
