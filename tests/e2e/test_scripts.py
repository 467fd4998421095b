"""A user's own Lua: it runs by path, and its mistakes are errors with a file and a line."""

from tests.support import Case, reference, verdicts

CLIENT = ["--transport", "http", "--", *reference("client")]


class Mistakes(Case):
    def assert_error(self, name, reason, *arguments):
        results = self.judge("client", "--scenario", name, *arguments, *CLIENT, status=3)
        self.assertEqual([run["verdict"] for run in results["scenarios"]], ["error"])
        self.assertRegex(results["scenarios"][0]["reason"], reason)
        self.assertRegex(self.last.stdout, reason)
        self.assertFalse({"fail", "warn", "pass"} & set(verdicts(results).values()))
        return results

    def test_while_running(self):
        for body, reason in [
            ("local x = nil + 1", "test.lua:4: attempt to perform arithmetic"),
            ("t:serve()", "test.lua:4: attempt to call a nil value"),
            ('t:check("no:such:thing")', 'test.lua:4: no requirement is named "no:such:thing"'),
            ('t:check("mrtr:round:completes")', "test.lua:4: mrtr:round:completes does not bind a client"),
            ("t:client()", "test.lua:4: t:client is for judging a server"),
            ('t:server():on("ping")', "test.lua:4: a reply is a function or a result table"),
            ("json.encode({ print })", "test.lua:4: JSON cannot hold a function"),
            ("error({})", "test.lua:4: table: "),
            ('check:that(true, "it"); error("late")', "test.lua:4: late"),
            (
                'local s = t:server()\ns:on("*", function() error("inside") end)\nt.subject:connect(s)',
                "test.lua:5: inside",
            ),
            (
                'local all = {} while true do all[#all + 1] = ("x"):rep(4096):rep(1 << 16) end',
                "test.lua:4: the memory that Lua uses is beyond",
            ),
        ]:
            with self.subTest(body):
                results = self.assert_error(self.scenario(body), reason)
                self.assertEqual(verdicts(results)["test:own:holds"], "error")

    def test_while_loading(self):
        for text, reason in [
            ("return scenario {\n  run = function(t)\n    if then\n  end }", "test.lua:3: unexpected symbol"),
            ("-- a note\nreturn scenario { titel = 'x', run = print }", 'test.lua:2: unknown field "titel"'),
            ("\nlocal s = scenario { since = '2026', run = print }", "test.lua:1: since is one of"),
            ("local x = 1", "test.lua:1: the file does not end with return scenario"),
            (
                'requirement "a:b:c" { level = "MUST", role = "server", summary = "x" } scenario { run = print }',
                "test.lua:1: the file does not end with return scenario",
            ),
            ('requirement "a:b:c" { level = "MAY" }', "test.lua:1: level is MUST, SHOULD or POLICY"),
            ('requirement "mrtr:retry:fresh-id" {}', "test.lua:1: mrtr:retry:fresh-id is already declared"),
        ]:
            with self.subTest(text):
                self.assert_error(self.write("test.lua", text), reason)

    def test_a_long_path_is_given_in_full(self):
        name = "long-" * 20 + ".lua"
        self.assert_error(self.scenario("local x = nil + 1", name), f"(?m)^[ |]*{name}:4: attempt")

    def test_a_script_that_ends_its_process(self):
        self.assert_error(self.scenario("os.exit(5)"), "worker that ran the script ended with status 5")

    def test_the_harness_is_held_to_the_rules_unless_it_says_otherwise(self):
        body = """
            local server = t:server()
            server:on("tools/list", %s(function(call)
              call:send({ jsonrpc = "2.0", id = call.id, result = { tools = json.array(), ttlMs = 0,
                cacheScope = "private", _meta = { [protocol.META.server_info] = { name = "a", version = "1" } },
              } }, true)
            end))
            t.subject:connect(server):request("tools/list")
            check:equal(#server:received("tools/list"), 1)
        """
        self.assert_error(self.scenario(body % ""), "own traffic breaks jsonrpc:result:states-type")
        self.assert_holds("client", body % "rpc.deliberate", *CLIENT)


class OwnFiles(Case):
    def test_as_windows_saves_it(self):
        path = self.folder / self.scenario("check:succeeded(t.subject:connect(t:server()))")
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
        self.assertEqual(
            verdicts(self.judge("client", "--scenario", path, *CLIENT, status=0))["test:own:holds"], "pass"
        )

    def test_one_case_of_a_file(self):
        name = self.scenario("check:equal(case.n, 1)", fields="cases = { good = { n = 1 }, bad = { n = 2 } },")
        self.judge("client", "--scenario", name, *CLIENT, status=1)
        results = self.judge("client", "--scenario", f"{name}/good", *CLIENT, status=0)
        self.assertEqual([run["name"] for run in results["scenarios"]], ["test.lua/good"])
        self.mcpspar("client", "--scenario", f"{name}/ugly", *CLIENT, status=2)

    def test_each_run_has_a_fresh_state_and_print_stays_out_of_the_report(self):
        body = 'check:equal(string.leftover, nil); string.leftover = 1; print("a remark")'
        self.assert_holds("client", body, "--jobs", "1", *CLIENT, fields="cases = { a = {}, b = {} },")
        self.assertEqual(self.last.stderr, "a remark\n" * 2)

    def test_a_rule_watches_built_in_scenarios(self):
        rule = self.write(
            "rule.lua",
            """
            requirement "house:ids:are-text" {
              level = "SHOULD", role = "client", summary = "Ids are strings.",
              on_request = function(check, request) check:equal(type(request.id), "string") end,
            }
        """,
        )
        arguments = ["--scenario", rule, "--scenario", "client/lifecycle/discover/modern-server", *CLIENT]
        results = self.judge("client", *arguments, status=0)
        self.assertEqual(verdicts(results)["house:ids:are-text"], "warn")
        self.assertIn("--scenario rule.lua", results["scenarios"][0]["rerun"])
        self.judge("client", "--strict", *arguments, status=1)

    def test_a_scenario_that_reaches_no_check_does_not_pass(self):
        results = self.judge("client", "--scenario", self.scenario("t.subject:connect(t:server())"), *CLIENT, status=3)
        self.assertEqual(results["scenarios"][0]["verdict"], "not-exercised")
        self.assertEqual(verdicts(results)["test:own:holds"], "not-exercised")

    def test_json_values_stay_apart(self):
        body = r"""
            local text = '{"a":[],"b":{},"c":null,"d":1,"e":1.0,"f":"1","g":9007199254740993,'
              .. '"h":123456789012345678901234567890,"i":1e999,"j":"\\u0000\\ud800","k":0.1,"l":0.10000000000000000001}'
            local value = json.decode(text)
            check:equal(json.encode(value), text)
              :equal(value.g, 9007199254740993):equal(math.type(value.e), "float"):equal(value.k, 0.1)
              :equal(json.type(value.a), "array"):equal(json.type(value.b), "object"):equal(value.c, json.null)
              :that(not values.same(value.a, value.b) and not values.same(value.d, value.f), "distinct values")
              :that(values.is_integer(value.h) and not values.is_integer(value.l), "integers told from fractions")
              :equal(json.encode({ json.number("1.50") }), "[1.50]")
              :equal(select(2, json.decode("[1,]")), "a value is expected at byte 4")
            local loop = {}
            loop.self = loop
            for _, bad in ipairs({ loop, "\xFF", 0 / 0, { 1, a = 2 }, { [2] = 1 } }) do
              check:that(not pcall(json.encode, bad), "an error")
            end
        """
        self.assert_holds("client", body, *CLIENT)
