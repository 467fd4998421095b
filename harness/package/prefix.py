"""Makes the installed tree that every package holds: the program, its libraries and their notices."""

from __future__ import annotations

import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SUMMARY = "Conformance harness and scripted peer for the Model Context Protocol"
NOTICES = "share/doc/mcpspar/THIRD-PARTY-NOTICES.txt"

# These belong to the system's loader, and cannot be taken to another system.
GLIBC = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|resolv|util))\.so\.\d+")

PREFACE = """\
This package of mcpspar holds the libraries below, in lib/mcpspar/. Each is an unchanged copy from a package of the
system on which it was built ({system}). `apt-get source NAME=VERSION` there gives a library's source.
They are loaded when the program starts, so you can replace any of them with a build of your own.
"""


class UnknownNotices(Exception):
    """Without them, a library may not be passed on."""


@dataclass(frozen=True)
class Prefix:
    folder: Path
    version: str
    glibc: str | None
    """The oldest that it runs on, or None if it needs the libraries of the system that built it."""

    def files(self) -> dict[str, Path]:
        return files_in(self.folder)


def files_in(folder: Path) -> dict[str, Path]:
    found = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {str(path.relative_to(folder)): path for path in found if "__pycache__" not in path.parts}


def mode_of(content: Path | bytes) -> int:
    return 0o755 if isinstance(content, Path) and content.stat().st_mode & 0o100 else 0o644


def bytes_of(content: Path | bytes) -> bytes:
    return content.read_bytes() if isinstance(content, Path) else content


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True, env={**os.environ, "LC_ALL": "C"})


def libraries_of(program: Path) -> dict[str, Path]:
    found = re.findall(r"(?m)^\s*(\S+) => (.*?)(?: \(0x\w+\))?$", output("ldd", program))
    return {name: Path(path).resolve(strict=True) for name, path in found if not GLIBC.fullmatch(Path(name).name)}


def notices_for(libraries: dict[str, Path]) -> str:
    # dpkg may know a file under /lib or under /usr/lib.
    patterns = [f"*/{path.parent.name}/{path.name}" for path in libraries.values()]
    search = subprocess.run(["dpkg-query", "--search", *patterns], stdout=subprocess.PIPE, text=True)
    owners = {Path(path).resolve(): owner for owner, path in re.findall(r"(?m)^(\S+): (/.*)$", search.stdout)}
    held: dict[str, list[str]] = {}
    for name, path in sorted(libraries.items()):
        if path not in owners:
            raise UnknownNotices(f"{path} is of no Debian package")
        held.setdefault(owners[path], []).append(name)

    sections = {}
    form = "${Package}:${Architecture} ${source:Package}=${source:Version}\n"
    for line in output("dpkg-query", "--show", "--showformat", form, *held).splitlines():
        package, source = line.split()
        terms = Path("/usr/share/doc", package.split(":")[0], "copyright").read_text("utf-8", "replace")
        sections[f"{', '.join(held[package])} (source: {source})"] = terms
    # Debian's notices refer to the common licences, and do not repeat them.
    cited = set(re.findall(r"/usr/share/common-licenses/[\w.+-]*\w", "".join(sections.values())))
    sections.update({name: Path(name).read_text("utf-8") for name in sorted(cited) if Path(name).is_file()})
    system = output("sh", "-c", '. /etc/os-release && printf %s "$PRETTY_NAME"')
    rule = "=" * 79
    return PREFACE.format(system=system) + "".join(
        f"\n{rule}\n{title}\n{rule}\n\n{text}" for title, text in sections.items()
    )


def oldest_glibc(programs: list[Path]) -> str:
    needed = output("readelf", "--version-info", "--wide", *programs)
    # Packed relocations have a name in place of a number. They came with 2.36.
    needed = needed.replace("GLIBC_ABI_DT_RELR", "GLIBC_2.36")
    return f"2.{max(int(minor) for minor in re.findall(r'Name: GLIBC_2[.]([0-9]+)', needed))}"


def bundle(folder: Path) -> str:
    """Copies the libraries to where the program looks first, and returns the glibc that the whole needs."""
    if not shutil.which("dpkg-query"):
        raise UnknownNotices("this system has no Debian packages")
    program, private = folder / "bin/mcpspar", folder / "lib/mcpspar"
    libraries = libraries_of(program)
    (folder / NOTICES).write_text(notices_for(libraries), "utf-8")
    private.mkdir(parents=True)
    for name, path in libraries.items():
        shutil.copyfile(path, private / name)
    for name, path in libraries_of(program).items():
        if path.parent != private.resolve():
            raise SystemExit(f"The program loads {name} from {path.parent}, and not from its package.")
    return oldest_glibc([program, *private.iterdir()])


def install(folder: Path) -> Prefix:
    """Builds the program, unless $MCPSPAR_BUILD names a finished build, and installs it in `folder`."""
    build = os.environ.get("MCPSPAR_BUILD")
    command = ["cmake", "--install", build, "--strip", "--prefix"] if build else [str(ROOT / "scripts/install")]
    if subprocess.run([*command, str(folder)], stdout=subprocess.DEVNULL).returncode:
        raise SystemExit("mcpspar could not be built; the cause is above.")
    version = output(folder / "bin/mcpspar", "--version").split()[1]
    try:
        return Prefix(folder, version, bundle(folder))
    except UnknownNotices as cause:
        print(f"No libraries are bundled, since their notices are unknown: {cause}.", file=sys.stderr)
        return Prefix(folder, version, None)
