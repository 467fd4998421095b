"""The wheel. It installs the prefix as it is, so `mcpspar` in an environment's bin/ is the program itself."""

from __future__ import annotations

import base64
import hashlib
import platform
import re
import stat
import sysconfig
import zipfile
from pathlib import Path

from prefix import NOTICES, ROOT, SUMMARY, Prefix, bytes_of, files_in, mode_of


def metadata(version: str) -> str:
    return (
        f"Metadata-Version: 2.1\nName: mcpspar\nVersion: {version}\nSummary: {SUMMARY}\n"
        "Requires-Python: >=3.9\nClassifier: Framework :: Pytest\nClassifier: Typing :: Typed\n"
        f"Description-Content-Type: text/markdown\n\n{(ROOT / 'README.md').read_text('utf-8')}"
    )


def write_wheel(prefix: Prefix, into: Path) -> Path:
    system = f"manylinux_{prefix.glibc}_{platform.machine()}" if prefix.glibc else sysconfig.get_platform()
    tag = "py3-none-" + re.sub(r"[-.]", "_", system)
    stem = f"mcpspar-{prefix.version}"
    info = f"{stem}.dist-info"

    files: dict[str, Path | bytes] = {}
    for name, path in files_in(ROOT / "packages/python/mcpspar").items():
        files[f"mcpspar/{name}"] = path
    for name, path in prefix.files().items():
        files[f"{stem}.data/" + ("scripts/mcpspar" if name == "bin/mcpspar" else f"data/{name}")] = path
    if prefix.glibc:
        files[f"{info}/licenses/{Path(NOTICES).name}"] = prefix.folder / NOTICES
    files[f"{info}/METADATA"] = metadata(prefix.version).encode()
    files[f"{info}/WHEEL"] = f"Wheel-Version: 1.0\nGenerator: mcpspar\nRoot-Is-Purelib: false\nTag: {tag}\n".encode()
    files[f"{info}/entry_points.txt"] = b"[pytest11]\nmcpspar = mcpspar.plugin\n"

    record = ""
    for name, content in files.items():
        data = bytes_of(content)
        digest = base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
        record += f"{name},sha256={digest},{len(data)}\n"
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()

    wheel = into / f"{stem}-{tag}.whl"
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFREG | mode_of(content)) << 16
            archive.writestr(entry, bytes_of(content), zipfile.ZIP_DEFLATED)
    return wheel
