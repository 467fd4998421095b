"""The build backend that pip calls (PEP 517). Run as a program, it writes every package to the folder named."""

from __future__ import annotations

import re
import sys
import tempfile
from pathlib import Path

from prefix import ROOT, install, output
from tarballs import write_npm_packages, write_plain, write_tar
from wheel_file import metadata, write_wheel


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        return write_wheel(install(Path(scratch)), Path(wheel_directory)).name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    [version] = re.findall(r"project\(mcpspar VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text("utf-8"))
    files: dict[str, Path | bytes] = {"PKG-INFO": metadata(version).encode()}
    files.update({name: ROOT / name for name in output("git", "-C", ROOT, "ls-files", "-z").split("\0") if name})
    return write_tar(Path(sdist_directory, f"mcpspar-{version}.tar.gz"), f"mcpspar-{version}", files).name


def build_all(into: Path) -> list[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        prefix = install(Path(scratch))
        if not prefix.glibc:
            raise SystemExit("The packages would not be self-contained. Build on the libraries of Debian or Ubuntu.")
        into.mkdir(parents=True, exist_ok=True)
        return [write_wheel(prefix, into), *write_npm_packages(prefix, into), write_plain(prefix, into)]


if __name__ == "__main__":
    print(*build_all(Path(sys.argv[1])), sep="\n")
