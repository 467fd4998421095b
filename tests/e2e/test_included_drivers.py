"""mcpspar driver, on an installation whose drivers only say what they were given."""

import shutil
import subprocess

from tests.support import MCPSPAR, Case


class Included(Case):
    def run_installed(self, *arguments):
        return subprocess.run([self.folder / "link", "driver", *arguments], capture_output=True, text=True)

    def test_a_driver_is_found_from_the_program_and_gets_all_that_follows_its_name(self):
        drivers = self.folder / "a prefix/share/mcpspar/drivers"
        (self.folder / "a prefix/bin").mkdir(parents=True)
        (self.folder / "link").symlink_to(shutil.copy(MCPSPAR, self.folder / "a prefix/bin"))
        self.assertIn("the drivers are not installed", self.run_installed().stderr)
        (drivers / "sdk/src").mkdir(parents=True)
        (drivers / "sdk/package.json").touch()
        (drivers / "sdk/server").write_text('#!/bin/sh\nprintf "%s|" "$@"; exit 7\n')
        (drivers / "sdk/server").chmod(0o755)
        self.assertRegex(self.run_installed().stdout, r"^sdk/server +/.*/drivers/sdk/server\n$")
        done = self.run_installed("sdk/server", "--port", "a b", "--help", "--")
        self.assertEqual((done.returncode, done.stdout), (7, "--port|a b|--help|--|"))
        for wrong in ("sdk/sever", "sdk", "../../../bin/mcpspar"):
            done = self.run_installed(wrong)
            self.assertEqual((done.returncode, "the nearest is sdk/server" in done.stderr), (2, True))
