"""The plain tarball, and those for npm: one with the JavaScript, and one with the program for this platform."""

from __future__ import annotations

import gzip
import io
import json
import platform
import tarfile
from collections.abc import Mapping
from pathlib import Path

from prefix import ROOT, Prefix, bytes_of, files_in, mode_of

NODE_CPUS = {"x86_64": "x64", "aarch64": "arm64"}

# The same input gives the same bytes. Some tools refuse a date before 1980.
FIXED_TIME = 946684800


def write_tar(path: Path, top: str, files: Mapping[str, Path | bytes]) -> Path:
    with gzip.GzipFile(path, "wb", 6, mtime=0) as packed, tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in files.items():
            data = bytes_of(content)
            entry = tarfile.TarInfo(f"{top}/{name}")
            entry.size, entry.mode, entry.mtime = len(data), mode_of(content), FIXED_TIME
            archive.addfile(entry, io.BytesIO(data))
    return path


def write_plain(prefix: Prefix, into: Path) -> Path:
    name = f"mcpspar-{prefix.version}-linux-{platform.machine()}"
    return write_tar(into / f"{name}.tar.gz", name, prefix.files())


def write_npm(manifest: Mapping[str, object], files: Mapping[str, Path], into: Path) -> Path:
    path = into / f"{manifest['name']}-{manifest['version']}.tgz"
    return write_tar(path, "package", {**files, "package.json": (json.dumps(manifest, indent=2) + "\n").encode()})


def write_npm_packages(prefix: Prefix, into: Path) -> list[Path]:
    cpu = NODE_CPUS.get(platform.machine(), platform.machine())
    name = f"mcpspar-linux-{cpu}"
    about = {"description": f"The program of mcpspar, for glibc {prefix.glibc} or later"}
    runs_on = {"os": ["linux"], "cpu": [cpu], "libc": ["glibc"], "preferUnplugged": True}
    native = write_npm({"name": name, "version": prefix.version, **about, **runs_on}, prefix.files(), into)

    source = ROOT / "packages/npm"
    manifest = json.loads((source / "package.json").read_text("utf-8"))
    # A version here would make npm ask the registry, where anyone could have taken the name.
    manifest.update(version=prefix.version, optionalDependencies={name: f"file:{native.name}"})
    files = {name: path for name, path in files_in(source).items() if name.split("/")[0] in manifest["files"]}
    return [native, write_npm(manifest, {**files, "README.md": ROOT / "README.md"}, into)]
