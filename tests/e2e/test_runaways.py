"""A script that loops or eats memory ends in an error that names the limit, in every mode."""

from tests.live import LiveCase, lines, request
from tests.support import capped, reference

LIMITS = ["--set", "limit_script_ms=400", "--set", "limit_memory_bytes=30000000"]
SERVER = ["--revision", "2026-07-28", "--", *reference("server")]
LOOP = "while true do end"
HOARD = 'local all, piece = {}, ("x"):rep(1000):rep(1000) while true do all[#all + 1] = piece .. #all end'
RUNAWAYS = {LOOP: "limit_script_ms=N", HOARD: "limit_memory_bytes=N"}
ASKING = lines(request("tools/list"))


class Runaways(LiveCase):
    def rule(self, body):
        fields = f'level = "MUST", role = "client", summary = "It ends.", on_request = function() {body} end'
        return self.write("rule.lua", f'requirement "test:own:ends" {{ {fields} }}')

    def test_in_a_scenario(self):
        bodies = [
            f"while true do pcall(function() {LOOP} end) end",
            f"while true do coroutine.resume(coroutine.create(function() {LOOP} end)) end",
            f"coroutine.wrap(function() {LOOP} end)()",
            "while true do values.show({}) end",
            HOARD,
        ]
        cases = "cases = { %s }," % ", ".join(f"c{n} = {{ function(t) {body} end }}" for n, body in enumerate(bodies))
        name = self.scenario("case[1](t)", fields=cases)
        results = self.judge("server", "--scenario", name, *LIMITS, *SERVER, status=3, preexec_fn=capped)
        *loops, hoard = (run["reason"] for run in results["scenarios"])
        self.assertEqual([reason[:28] for reason in loops], ["test.lua:2: the script loops"] * 4)
        self.assertIn("limit_memory_bytes=N", hoard)

    def test_in_a_rule(self):
        self.write("recording", ASKING)
        for body, limit in RUNAWAYS.items():
            with self.subTest(limit):
                options = ["--include", self.rule(body), *LIMITS]
                self.through(["serve", "--stdio", *options], ASKING, status=3)
                self.assertIn(limit, self.results()["scenarios"][0]["reason"])
                self.assertIn(limit, self.mcpspar("check", *options, "recording", status=3).stdout)
                scenario = ["--scenario", "client/lifecycle/discover/modern-server", "--transport", "http"]
                results = self.judge("client", *options, *scenario, "--", *reference("client"), status=3)
                self.assertIn(limit, results["scenarios"][0]["reason"])

    def test_while_loading(self):
        for body, limit in RUNAWAYS.items():
            with self.subTest(limit):
                name = self.write("test.lua", body)
                self.assertIn(limit, self.mcpspar("serve", "--stdio", name, *LIMITS, status=2).stderr)
                self.assertIn(limit, self.mcpspar("proxy", "--inject", name, *LIMITS, "--", "cat", status=2).stderr)
                self.assertIn(limit, self.mcpspar("server", "--scenario", name, *LIMITS, *SERVER, status=3).stdout)

    def test_a_loop_that_lua_cannot_leave(self):
        rule = self.rule('("a"):rep(99):find(("a*"):rep(99) .. "b")')
        self.through(["serve", "--stdio", "--include", rule, *LIMITS], ASKING, status=3)
        self.assertIn("mcpspar: the script loops", self.shown)

    def test_a_busy_rule_is_not_a_loop(self):
        rule = self.rule("local ending = os.clock() + 0.01 while os.clock() < ending do end")
        refusal = {"jsonrpc": "2.0", "id": 0, "error": {"code": -32601, "message": "no"}}
        self.write("recording", lines(*(request("tools/list", number) for number in range(60)), refusal))
        self.mcpspar("check", "--include", rule, *LIMITS, "recording", status=0)
