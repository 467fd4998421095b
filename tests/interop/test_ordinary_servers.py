"""Published servers that have no fixtures. None of their tools is called."""

import os

from tests.interop.subjects import LEGACY, Subject
from tests.support import ROOT

PROGRAMS = ROOT / "tests" / "node_modules" / ".bin"

# All three have the same SDK, so one of them is enough for what it alone decides.
SDK_ALONE = ["batches", "cancellation", "jsonrpc", "lifecycle/unknown-method", "lifecycle/version-negotiation"]


class OrdinaryServers(Subject):
    def assert_server(self, name, *arguments, **expected):
        command = ["--", PROGRAMS / f"mcp-server-{name}", *arguments]
        environment = {**os.environ, "MEMORY_FILE_PATH": str(self.folder / "memory.jsonl")}
        # Each of the many processes would spend 0.1 s on reading certificates.
        environment.pop("NODE_EXTRA_CA_CERTS", None)
        self.assert_as_known("server", f"server-{name}", command, LEGACY, env=environment, **expected)

    def test_everything(self):
        self.is_replayed = True
        self.assert_server("everything", passes=60)

    def test_memory(self):
        self.assert_server("memory", without=SDK_ALONE, passes=33)

    def test_filesystem(self):
        files = self.folder / "files"
        files.mkdir()
        self.assert_server("filesystem", files, without=SDK_ALONE, passes=33)
        self.assertEqual(list(files.iterdir()), [])
