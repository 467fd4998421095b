"""The manual's `console` examples print what they show."""

import os
import re
import subprocess
from pathlib import Path

from tests.support import MCPSPAR, ROOT, Case


def as_pattern(shown):
    """A line of three dots stands for any lines, and one duration for another."""
    lines = ["(?:.*\n)*" if line == "..." else re.escape(line) + "\n" for line in shown.splitlines()]
    return re.sub(r"in\\ [\d\\.]+\\ s", r"in [0-9.]+ s", "".join(lines))


class Manual(Case):
    def test_each_example_prints_what_it_shows(self):
        (self.folder / "peers").symlink_to(ROOT / "peers")
        environment = {**os.environ, "PATH": f"{Path(MCPSPAR).parent}:{os.environ['PATH']}"}
        commands = []
        for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]:
            text = page.read_text()
            # A block whose first line is a comment with a file's name is that file.
            for content, name in re.findall(r"```\w+\n((?:#|--) ([\w-]+\.\w+)\n.*?)```", text, re.DOTALL):
                self.write(name, content)
            for block in re.findall(r"```console\n(.*?)```", text, re.DOTALL):
                for command, shown in re.findall(r"(?m)^\$ (.*)\n((?:(?!\$ ).*\n)*)", block):
                    commands.append(command)
                    done = subprocess.run(
                        command, shell=True, cwd=self.folder, env=environment, capture_output=True, text=True
                    )
                    with self.subTest(command):
                        self.assertTrue(re.fullmatch(as_pattern(shown), done.stdout), done.stdout + done.stderr)
        self.assertGreaterEqual(len(commands), 5)
