"""The published TypeScript SDK 2.x, as client and as server, against its baselines."""

import shlex

from tests.support import ROOT, URL, Case

HERE = ROOT / "tests" / "interop"
DRIVER = ROOT / "peers" / "drivers" / "typescript-v2"
CLIENT = ["--", DRIVER / "client"]
SERVERS = {
    "stdio": ["--", DRIVER / "server", "--stdio"],
    "http": ["--url", URL, "--start", f"{shlex.quote(str(DRIVER / 'server'))} --port {{port}}"],
}


class TypeScript(Case):
    def assert_conforms(self, role, arguments):
        baseline = HERE / f"typescript-v2-{role}.yml"
        results = self.judge(role, "--profile", "all", "--strict", "--baseline", baseline, *arguments, status=0)
        self.assertEqual(results["subject"]["name"], f"@modelcontextprotocol/{role}")
        self.assertRegex(results["subject"]["version"], r"^2\.")
        self.assertEqual(results["notices"], [])
        for rows in (results["requirements"], results["scenarios"]):
            self.assertEqual([row for row in rows if row["verdict"] == "not-exercised"], [])
        return {(run["revision"], run["transport"]) for run in results["scenarios"]}

    def test_client(self):
        self.assertEqual(len(self.assert_conforms("client", CLIENT)), 4)

    def test_server(self):
        for transport, arguments in SERVERS.items():
            with self.subTest(transport):
                self.assertEqual(len(self.assert_conforms("server", arguments)), 2)
