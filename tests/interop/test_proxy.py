"""The TypeScript SDK on both sides of the proxy, and the recordings that come of it."""

import json
import re
import subprocess

from tests.live import Driver, LiveCase
from tests.support import DRIVERS, MCPSPAR, blocks

SDK = DRIVERS / "typescript-v2"
ASKING = {
    "capabilities": {"elicitation": {}},
    "answers": {
        "elicitation/create": {"action": "accept", "content": {"color": "red", "name": "Ada", "response": "hi"}}
    },
}


class BothSides(LiveCase):
    def setUp(self):
        super().setUp()
        self.client = Driver(self.start([SDK / "client"], stderr=subprocess.DEVNULL))

    def upstream(self):
        return self.start([SDK / "server", "--port", "0"]).stderr.readline().split()[-1]

    def work(self, mode, **place):
        self.assertIn("result", self.client.call("connect", mode=mode, **ASKING, **place))
        if mode == "auto":
            self.assertIn("result", self.client.call("listen", filter={"toolsListChanged": True}))
        asking = "test_input_required_result_multi_round" if mode == "auto" else "test_elicitation"
        for name in (asking, "test_tool_with_progress", "test_trigger_tool_change"):
            params = {"name": name, "arguments": {"message": "hello"} if name == "test_elicitation" else {}}
            result = self.client.call("request", method="tools/call", params=params, progress=True)["result"]
            self.assertFalse(result.get("isError"), result)
        if mode == "auto":
            self.assertEqual(self.client.event("notification")["method"], "notifications/tools/list_changed")
        self.client.call("close")

    def assert_clean(self, results, revisions):
        self.assertEqual(self.broken(results), [])
        self.assertEqual(
            {(role, revision) for role, _, revision in self.judged(results)},
            {(role, revision) for role in ("client", "server") for revision in revisions},
        )
        self.assertIn("@modelcontextprotocol/server 2.", results["subject"]["name"])
        self.assert_check_agrees(results)

    def test_http_in_both_eras(self):
        url = self.listen("proxy", "--url", self.upstream())
        for mode in ("auto", "legacy"):
            self.work(mode, url=url)
        self.assert_clean(self.stop(0), ["2026-07-28", "2025-11-25"])

    def sign_in(self, scenario):
        """The served scenario judges what reaches it as it would a client's own requests."""
        command = [MCPSPAR, "serve", f"client/auth/{scenario}", "--out", "served"]
        self.served = self.start(command, stderr=subprocess.DEVNULL)
        url = self.listen("proxy", "--url", self.served.stdout.readline().strip())
        credentials = {"grant": "authorization_code", "redirect_uri": "http://127.0.0.1:9/callback"}
        return self.client.call("connect", url=url, mode="auto", credentials=credentials)

    def test_a_client_signs_in_for_the_real_server(self):
        for scenario in ("code-flow", "iss-accepted/right", "challenge-pointer", "discovery/openid-appended"):
            with self.subTest(scenario):
                self.assertIn("result", self.sign_in(scenario))
                self.assertIn("result", self.client.call("request", method="tools/list"))
                self.client.call("close")
                self.assertEqual(self.broken(results := self.stop(0)), [])
                self.assert_check_agrees(results)
                self.served.terminate()
                self.served.communicate()
                served = json.loads((self.folder / "served" / "results.json").read_text())
                self.assertEqual([key for key in self.broken(served) if key[1].startswith("auth:")], [])
                self.assertIn(("client", "auth:pkce:used", "2026-07-28"), self.judged(served))
                recorded = (self.folder / "out" / "transcripts" / "proxy.jsonl").read_text()
                issued = re.findall(r'access_token\\":\\"([^\\]*)', recorded)
                self.assertEqual({token.partition(":")[0] for token in issued}, {"[redacted"})

    def test_stdio_and_its_replay(self):
        proxy = [MCPSPAR, "proxy", "--out", str(self.folder / "out"), "--", str(SDK / "server"), "--stdio"]
        for mode, revision in [("auto", "2026-07-28"), ("legacy", "2025-11-25")]:
            with self.subTest(mode):
                self.work(mode, argv=proxy)
                self.assert_clean(self.results(), [revision])
                self.mcpspar("replay", "out/transcripts/proxy.jsonl", "--", SDK / "server", "--stdio", status=0)

    def test_the_manuals_script_aborts_a_real_listen(self):
        script = next(block for block in blocks("docs/reproducing.md", "lua") if "hop:" in block).replace("5000", "200")
        url = self.listen("proxy", "--url", self.upstream(), "--inject", self.write("cut.lua", script))
        self.client.call("connect", url=url, mode="auto")
        self.client.call("listen", filter={"toolsListChanged": True})
        self.assertEqual(self.client.event("subscription-end")["how"], "lost")
        self.assertIn("result", self.client.call("request", method="tools/list", params={}))
        self.assertEqual(self.broken(self.stop(0)), [])

    def test_the_manuals_mock(self):
        mock = self.write("mock.lua", blocks("docs/reproducing.md", "lua")[0])
        self.client.call("connect", mode="auto", argv=[MCPSPAR, "serve", str(self.folder / mock), "--stdio"])
        self.assertEqual(
            self.client.call("request", method="tools/list", params={})["result"]["tools"][0]["name"], "weather"
        )
        self.assertEqual(
            self.client.call("request", method="tools/call", params={"name": "weather"})["error"]["code"], -32603
        )
