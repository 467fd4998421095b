"""What scripts/package makes, installed as a user would, and run where none of the build's libraries are."""

import os
import re
import shutil
import signal
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

from tests.live import LiveCase, ask, request
from tests.support import MCPSPAR, ROOT, subject, tool_python

# The layers must find the program by themselves.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "MCPSPAR"}
REUSING = {**ENVIRONMENT, "MCPSPAR_BUILD": str(Path(MCPSPAR).parent)}
NARROW = ["--revision", "2026-07-28", "--circumstances", "none", "--scenario"]


def output(*command, env=ENVIRONMENT, **options):
    done = subprocess.run(list(map(str, command)), env=env, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pip_install(what, folder, **options):
    """Into a new, empty environment. Returns its bin/."""
    output(tool_python(), "-m", "venv", "--without-pip", folder)
    pip = [tool_python(), "-m", "pip", "--python", folder / "bin/python", "install", "--no-index", "--no-cache-dir"]
    output(*pip, what, **options)
    return folder / "bin"


def judges_a_server(program):
    return ["server", *NARROW, "server/lifecycle/discover", "--", program, "internal", "reference", "server"]


def setUpModule():
    global DIST
    scratch = tempfile.TemporaryDirectory()
    unittest.addModuleCleanup(scratch.cleanup)
    DIST = Path(scratch.name, "dist")
    output(ROOT / "scripts/package", DIST, env=REUSING)


class Wheel(LiveCase):
    @classmethod
    def setUpClass(cls):
        (cls.wheel,) = DIST.glob("*.whl")
        cls.root = DIST.parent / "root"
        cls.bin = pip_install(cls.wheel, cls.root / "my env")
        cls.libraries = list((cls.bin.parent / "lib/mcpspar").iterdir())
        loaded = re.findall(r"(?m)(?:=> |^\s+)(/.*) \(0x", output("ldd", cls.bin / "mcpspar"))
        cls.borrowed = [path for path in loaded if not path.startswith(str(cls.root))]
        for path in cls.borrowed:
            (cls.root / path[1:]).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, cls.root / path[1:])
        for folder in ("proc", "dev", "tmp", "etc"):
            (cls.root / folder).mkdir()
        (cls.root / "etc/hosts").write_text("127.0.0.1 localhost\n")

    def in_minimal_root(self, *arguments, status):
        """That has glibc and the wheel's files, and neither a shell nor Python."""
        enter = 'mount --rbind /proc "$0/proc" && mount --rbind /dev "$0/dev" && exec env -i "$(command -v chroot)"'
        command = ["unshare", "-rm", "sh", "-c", f'PATH=$PATH:/usr/sbin; {enter} "$0" "$@"', self.root]
        done = subprocess.run([*command, "/my env/bin/mcpspar", *arguments], capture_output=True, text=True)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def test_it_takes_only_glibc_from_the_system_and_its_tag_says_which(self):
        owners = output("dpkg-query", "--search", *(f"*{path.removeprefix('/usr')}" for path in self.borrowed))
        self.assertEqual(set(re.findall(r"(?m)^([\w+.-]+)(?::\w+)?: /", owners)) - {"libc6-i386"}, {"libc6"})
        symbols = output("objdump", "--dynamic-syms", self.bin / "mcpspar", *self.libraries)
        newest = max(map(int, re.findall(r"\bGLIBC_2\.(\d+)", symbols)))
        self.assertGreaterEqual(int(re.search(r"-py3-none-manylinux_2_(\d+)_", self.wheel.name)[1]), newest)

    def test_every_library_has_its_notice(self):
        notices = (self.bin.parent / "share/doc/mcpspar/THIRD-PARTY-NOTICES.txt").read_text()
        headings = " ".join(re.findall(r"(?m)^(.*) \(source: \S+=\S+\)$", notices)).replace(",", "").split()
        self.assertCountEqual(headings, [path.name for path in self.libraries])
        for words in ("Daniel Stenberg", "Dave Gamble", "Apache License", "GNU LESSER GENERAL PUBLIC LICENSE"):
            self.assertIn(words, notices)

    def test_it_judges_a_server_in_a_minimal_root(self):
        run = judges_a_server("/my env/bin/mcpspar")
        self.assertIn("PASSED", self.in_minimal_root(run[0], "--out", "/tmp/out", *run[1:], status=0))
        self.assertIn("<testsuite", (self.root / "tmp/out/junit.xml").read_text())
        self.assertIn("FAILED", self.in_minimal_root(*run, "has no discovery", status=1))

    def test_https_trusts_the_certificates_of_the_system_that_it_runs_on(self):
        make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=hosted"
        output(*f"{make} -addext subjectAltName=DNS:localhost -keyout key -out cert".split(), cwd=self.folder)
        (self.folder / "own.pem").write_text((self.folder / "key").read_text() + (self.folder / "cert").read_text())
        port = self.start(subject("hosted_server", '{"pem":"own.pem","tells_port":true}', "0")).stdout.readline()
        run = ["server", *NARROW, "server/tools/list", "--url", f"https://localhost:{int(port)}/mcp"]
        self.assertIn("the certificate is not trusted", self.in_minimal_root(*run, status=3))
        for place in ("ssl/certs/ca-certificates.crt", "pki/tls/certs/ca-bundle.crt", "ssl/ca-bundle.pem"):
            trusted = self.root / "etc" / place
            trusted.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(self.folder / "cert", trusted)
            self.assertIn("PASSED", self.in_minimal_root(*run, status=0))
            trusted.unlink()

    def test_python_finds_the_program_the_drivers_and_the_plugin(self):
        listing = output(self.bin / "python", "-m", "mcpspar", "driver")
        driver = re.search(r"(?m)^typescript-v2/client +(.*)", listing)[1]
        self.assertTrue(driver.startswith(str(self.bin.parent)) and os.access(driver, os.X_OK))
        self.write("test_it.py", "import pytest\n@pytest.mark.requirement('a:b:c')\ndef test_it(mcpspar_serve): pass")
        has_pytest = {**ENVIRONMENT, "PYTHONPATH": str(next(Path(tool_python()).parent.parent.glob("lib/*/site-*")))}
        pytest = [self.bin / "python", "-m", "pytest", "--strict-markers"]
        self.assertIn("1 passed", output(*pytest, cwd=self.folder, env=has_pytest))


class FromSource(LiveCase):
    def test_pip_installs_a_clone(self):
        program = pip_install(ROOT, self.folder / "env", env=REUSING) / "mcpspar"
        self.assertIn("PASSED", output(program, *judges_a_server(program)))

    def test_pip_builds_from_a_git_url(self):
        source = self.folder / "source"
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-C", source]
        for name in output("git", "-C", ROOT, "ls-files", "-z", "-co", "--exclude-standard").split("\0"):
            if (ROOT / name).is_file():
                (source / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(ROOT / name, source / name)
        for command in (["init"], ["add", "."], ["commit", "-m", "All"]):
            output(*git, *command)
        # The optimiser would take most of the time.
        plain = {**ENVIRONMENT, "CMAKE_BUILD_TYPE": "None"}
        program = pip_install(f"git+file://{source}", self.folder / "env", env=plain) / "mcpspar"
        shutil.rmtree(source)
        self.assertIn("PASSED", output(program, *judges_a_server(program)))


class Tarballs(LiveCase):
    def test_npm_installs_the_program_with_the_module(self):
        self.write("package.json", '{"type": "module"}')
        (main,) = DIST.glob("mcpspar-[0-9]*.tgz")
        output("npm", "install", "--offline", "--no-audit", "--cache", self.folder / "cache", main, cwd=self.folder)
        launcher = self.folder / "node_modules/.bin/mcpspar"
        where = 'import { programPath } from "mcpspar"; console.log(programPath())'
        program = output("node", "--input-type=module", "-e", where, cwd=self.folder).strip()
        self.assertRegex(output("ldd", program), rf"libcurl\S+ => {self.folder}/node_modules/")
        self.assertIn("PASSED", output(launcher, *judges_a_server(launcher)))

        served = self.start([launcher, "serve"], env=ENVIRONMENT)
        ask(served.stdout.readline().strip(), request("tools/list"), **{"Mcp-Method": "another"})
        served.send_signal(signal.SIGTERM)
        self.assertIn("FAILED", served.communicate()[0])
        self.assertEqual(served.returncode, 1)

    def test_the_action_uses_the_plain_one_and_builds_nothing(self):
        (package,) = DIST.glob("*.tar.gz")
        with tarfile.open(package) as archive:
            self.assertTrue(any(name.endswith("/THIRD-PARTY-NOTICES.txt") for name in archive.getnames()))
        action = shutil.copy(ROOT / "scripts/action", self.folder)
        given = {name: str(self.folder / name) for name in ("GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY")}
        given.update(ENVIRONMENT, RUNNER_TEMP=str(self.folder / "temp"), MCPSPAR_OUT="out", MCPSPAR_ANNOTATE="true")
        given.update(MCPSPAR_ARGS=" ".join(judges_a_server("mcpspar")), MCPSPAR_PACKAGE=f"{DIST}/*.tar.gz")
        output(action, cwd=self.folder, env=given)
        self.assertIn("PASSED", (self.folder / "GITHUB_STEP_SUMMARY").read_text())
        for wrong in (f"{DIST}/*.whl", f"{DIST}/*", "none.tar.gz"):
            done = subprocess.run(action, env={**given, "MCPSPAR_PACKAGE": wrong}, capture_output=True, text=True)
            self.assertEqual((done.returncode, "The package input" in done.stdout), (2, True))
