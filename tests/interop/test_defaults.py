"""Each known default of an SDK shows on its least server, and the setting that the report names mends it."""

from tests.support import ROOT, Case, listed, over_http, subject

SERVER = ROOT / "tests" / "interop" / "defaults" / "server"
DEFAULTS = [(row["id"], known) for row in listed("requirements") for known in row.get("sdk_defaults", [])]
ORIGIN = "http:origin:validated"

# Where each shows, at one of these revisions.
REVISIONS = ["2026-07-28", "2025-11-25", "2025-03-26"]
SCENARIOS = {
    "http:accept:reads-any-spelling": "variety/handshake",
    "http:headers:version-mismatch-32020": "http/version-mismatch/legacy-header",
    "http:host:validated": "http/origin",
    "http:media-type:any-case": "variety/handshake",
    "http:origin:validated": "http/origin",
    "jsonrpc:batch:received": "batches/received",
    "jsonrpc:batch:refused-since-removed": "batches/removed",
    "jsonrpc:malformed:refused": "jsonrpc/malformed",
    "jsonrpc:method:unknown-32601": "lifecycle/unknown-method/known-family",
    "jsonrpc:response:echoes-id": "sessions/missing-id",
    "jsonrpc:response:echoes-large-id": "jsonrpc/large-ids",
    "legacy-tasks:capability:none-declared": "legacy-tasks/undeclared",
    "lifecycle:operation:heeds-handshake": "batches/received",
    "logging:capability:declared": "batches/received",
    "logging:level:unknown-32602": "logging/levels",
    "pagination:cursor:invalid-32602": "pagination/invalid-cursor",
    "prompts:get:standard-errors": "prompts/refusals",
    "resources:read:missing-32002": "resources/missing",
    "schema:definition:preserved": "schema/preserved",
    "schema:dialect:recommended": "tools/list",
}

# The entries of known_sdks.lua that each server has to be taken for, and no others.
PARTS = {
    "typescript-v1": ["typescript-v1", "typescript-v1-high-level"],
    "typescript-v2": ["typescript-v2"],
    "fastmcp": ["fastmcp", "python-v2"],
    "python-v2": ["python-v2", "python-v2-alone"],
    "python-v1": ["python-v1", "python-v1-alone"],
}


class Defaults(Case):
    def play(self, command, transport, ids):
        """Returns the subject, and the rows of each ID that apply."""
        chosen = [f"--scenario=server/{name}" for name in sorted({SCENARIOS[id] for id in ids})]
        chosen += [f"--revision={revision}" for revision in REVISIONS]
        # On stdio some defaults are a silence, which takes the whole timeout.
        timeout = "10s" if transport == "stdio" else "30s"
        options = ["--profile", "robustness", "--circumstances", "none", "--timeout", timeout, "--jobs", "3"]
        server = over_http(command) if transport == "http" else ["--", *command]
        fixtures = ["--fixtures"] if "fastmcp" in command else []
        results = self.judge("server", *options, *fixtures, *chosen, *server, status=None)
        rows = [row for row in results["requirements"] if row["verdict"] != "not-applicable"]
        return results["subject"], {id: [row for row in rows if row["id"] == id] for id in ids}

    def assert_defaults(self, sdk, transport):
        """A default of any transport is tried on HTTP, where one process serves all scenarios."""
        own = [(id, one) for id, one in DEFAULTS if one["sdk"] in PARTS[sdk]]
        known = {id: one for id, one in own if one.get("transport", "http") == transport}
        who, rows = self.play([SERVER, sdk, "default"], transport, known)
        self.assertEqual(who["sdk"]["parts"], PARTS[sdk])
        for id, one in known.items():
            with self.subTest(id, variant="default"):
                broken = [row for row in rows[id] if row["verdict"] in ("fail", "warn")]
                self.assertEqual({row.get("cause") for row in broken}, {one["cause"]})
                if "setting" in one:
                    self.assertEqual({row["mend"] for row in broken}, {one["setting"]})

        mendable = [id for id, one in known.items() if "setting" in one]
        who, rows = self.play([SERVER, sdk, "mended"], transport, mendable) if mendable else (who, {})
        for id in rows:
            with self.subTest(id, variant="mended"):
                if id == "jsonrpc:batch:received":
                    self.assertEqual(rows[id], [])
                    self.assertLessEqual({"2025-11-25", "2025-06-18", "2024-11-05"}, set(who["revisions"]))
                else:
                    self.assertEqual({row["verdict"] for row in rows[id]} - {"not-exercised"}, {"pass"})

    def test_every_default_is_tried(self):
        tried = {part for parts in PARTS.values() for part in parts}
        self.assertEqual({one["sdk"] for _, one in DEFAULTS}, tried)
        on_stdio = {one["sdk"] for _, one in DEFAULTS if one.get("transport") == "stdio"}
        self.assertEqual(on_stdio, {"typescript-v1", "typescript-v2", "python-v1"})

    def test_typescript_v1(self):
        self.assert_defaults("typescript-v1", "http")
        self.assert_defaults("typescript-v1", "stdio")

    def test_typescript_v2(self):
        self.assert_defaults("typescript-v2", "http")
        self.assert_defaults("typescript-v2", "stdio")

    def test_python_v1(self):
        self.assert_defaults("python-v1", "http")
        self.assert_defaults("python-v1", "stdio")

    def test_python_v2(self):
        self.assert_defaults("python-v2", "http")

    def test_fastmcp(self):
        self.assert_defaults("fastmcp", "http")

    def test_a_setting_is_not_named_to_a_server_that_has_another_layer_on_top(self):
        who, rows = self.play([SERVER, "python-v1", "tagged"], "http", [ORIGIN])
        self.assertEqual(who["sdk"]["parts"], ["python-v1"])
        self.assertEqual({(row["verdict"], row.get("cause")) for row in rows[ORIGIN]}, {("fail", None)})

    def test_the_same_failure_of_another_server_is_put_down_to_no_sdk(self):
        who, rows = self.play(subject("echo_server", '"@modelcontextprotocol/sdk"'), "http", [ORIGIN])
        self.assertNotIn("sdk", who)
        self.assertEqual({(row["verdict"], row.get("cause")) for row in rows[ORIGIN]}, {("fail", None)})
