"""The packages, unpacked outside the checkout."""

import gzip
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from tests.support import MCPSPAR

COMPLETE_IN_BASH = 'source "$0"; COMP_LINE=$1 COMP_POINT=${#1}; _mcpspar; printf "%s\\n" "${COMPREPLY[@]}"'
COMPLETE_IN_ZSH = """
compadd() { print -l -- ${@[$@[(i)--]+1,-1]} }
words=("${(@s: :)1}") && CURRENT=$#words && PREFIX=$words[-1] && source "$0"
"""


def output(*command, **options):
    return subprocess.check_output(list(map(str, command)), text=True, **options)


@unittest.skipUnless(shutil.which("dpkg-deb"), "this system has no Debian tools")
class Packages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        output("cpack", "--config", Path(MCPSPAR).parent / "CPackConfig.cmake", "-B", cls.folder)
        (cls.deb,), (cls.tarball,) = cls.folder.glob("*.deb"), cls.folder.glob("*.tar.gz")
        output("dpkg-deb", "--extract", cls.deb, cls.folder / "root")
        cls.prefix = cls.folder / "root" / "usr"
        cls.environment = {**os.environ, "PATH": f"{cls.prefix / 'bin'}:{os.environ['PATH']}"}

    def test_the_program_judges_a_server_from_anywhere(self):
        server = ["mcpspar", "internal", "reference", "server"]
        run = ["mcpspar", "server", "--scenario", "server/lifecycle/discover", "--", *server]
        self.assertIn("PASSED", output(*run, cwd="/", env=self.environment))

    def test_both_packages_have_the_same_files_and_nothing_that_was_fetched(self):
        in_tarball = {name.split("/", 1)[1] for name in output("tar", "-tf", self.tarball).split() if name[-1] != "/"}
        in_deb = {str(path.relative_to(self.prefix)) for path in self.prefix.rglob("*") if path.is_file()}
        self.assertEqual(in_deb, in_tarball)
        self.assertLessEqual({"share/mcpspar/drivers/typescript-v2/.npmrc", "share/doc/mcpspar/README.md"}, in_deb)
        self.assertEqual([name for name in in_deb if "node_modules" in name or "site-packages" in name], [])
        self.assertTrue(os.access(self.prefix / "share/mcpspar/drivers/typescript-v2/client", os.X_OK))
        self.assertIn("libcurl4", output("dpkg-deb", "--field", self.deb, "Depends"))

    def test_a_driver_leaves_nothing_in_a_prefix_that_it_could_write_to(self):
        before = set(self.prefix.rglob("*"))
        environment = {**self.environment, "XDG_CACHE_HOME": str(self.folder / "cache"), "PYTHONDONTWRITEBYTECODE": ""}
        hello = output(self.prefix / "share/mcpspar/drivers/python-v2/client", input="", env=environment)
        self.assertIn('"protocol"', hello)
        self.assertEqual(set(self.prefix.rglob("*")), before)

    def test_the_manual_page_is_sound_and_has_every_command(self):
        page = self.prefix / "share/man/man1/mcpspar.1.gz"
        self.assertEqual(output("mandoc", "-T", "lint", "-W", "warning", page), "")
        for command in ("server", "client", "proxy", "gate", "selftest"):
            self.assertIn(f".SS {command}\n\\fBmcpspar {command}", gzip.decompress(page.read_bytes()).decode())

    def test_completion(self):
        for shell, script, file in [
            ("bash", COMPLETE_IN_BASH, "bash-completion/completions/mcpspar"),
            ("zsh", COMPLETE_IN_ZSH, "zsh/vendor-completions/_mcpspar"),
        ]:
            for line, wanted in [
                ("mcpspar se", ["selftest", "serve", "server"]),
                ("mcpspar client --off", ["--official-driver"]),
                ("mcpspar server --scenario ", ["server/"]),
                ("mcpspar gate --format j", ["json", "junit"]),
                ("mcpspar client --profile rec", ["recovery"]),
                ("mcpspar serve client/lifecycle/fallback/bare-404", ["client/lifecycle/fallback/bare-404"]),
                (
                    "mcpspar explain mrtr:retry:echoes-s",
                    ["echoes-state" if shell == "bash" else "mrtr:retry:echoes-state"],
                ),
            ]:
                with self.subTest(shell, line=line):
                    offered = output(shell, "-c", script, self.prefix / "share" / file, line, env=self.environment)
                    self.assertEqual(sorted(offered.split()), wanted)
