"""What the scripted peers really put on the wire, as seen by subjects that share no code with them."""

import re

from tests.live import NEWEST
from tests.support import Case, over_http, reference, subject

ECHO = over_http(subject("echo_server", '"echo"'))


class ScriptedServer(Case):
    def assert_answers(self, reply, assertions, params="{}"):
        body = f"""
            local server = t:server()
            server:on("tools/list", {reply})
            local got = t:control(t.subject:connect(server):request("tools/list", {params})).result
            local function has(text) return got.text:find(text, 1, true) ~= nil end
            {assertions}
        """
        return self.assert_holds("client", body, "--", *subject("socket_driver"))

    def test_any_status_headers_and_body(self):
        self.assert_answers(
            'http.status(418, { headers = { ["X-Two"] = { "a", "b" }, ["content-length"] = false }, body = "tea" })',
            r'check:equal(got.text, "HTTP/1.1 418 Status\r\nConnection: close\r\nX-Two: a\r\nX-Two: b\r\n\r\ntea")',
        )

    def test_any_bytes(self):
        self.assert_answers('http.raw("not HTTP")', 'check:equal({ got.text, got.ending }, { "not HTTP", "closed" })')

    def test_close_and_reset(self):
        self.assert_answers("http.close()", 'check:equal({ got.text, got.ending }, { "", "closed" })')
        self.assert_answers("http.reset()", 'check:equal({ got.text, got.ending }, { "", "reset" })')

    def test_a_stream_with_and_without_its_final_chunk(self):
        for ending, tail, how in [
            ("finish", r"hi\r\n0\r\n\r\n", "closed"),
            ("cut", r"hi\r\n", "closed"),
            ("reset", r"hi\r\n", "reset"),
        ]:
            with self.subTest(ending):
                self.assert_answers(
                    f'function(call) call.http:write(":hi"); call.http:{ending}() end',
                    f'check:equal(got.text:match("hi.*"), "{tail}"):equal(got.ending, "{how}")'
                    ':that(has("Content-Type: text/event-stream"), "a stream")',
                )

    def test_a_write_is_split_where_asked(self):
        # The kernel may join pieces again before they are read, so the writes are watched at the loop.
        body = """
            local loop, sizes = require("native.io"), {}
            local write, server = loop.write, t:server()
            server:on("tools/list", function(call)
              call.http.split = { 5, 9 }
              loop.write = function(handle, bytes) sizes[#sizes + 1] = #bytes; write(handle, bytes) end
              call:default()
              loop.write = write
            end)
            local text = t.subject:connect(server):request("tools/list").result.text
            check:equal(sizes, { 5, 4, #text - 9 }):equal(text:sub(1, 15), "HTTP/1.1 200 OK")
        """
        self.assert_holds("client", body, "--", *subject("socket_driver"))

    def test_a_stall_lasts_until_the_client_leaves(self):
        self.assert_answers(
            'function(call) call.http:write(":stalling") end',
            'local call = server:await("tools/list")\n'
            'check:that(t:wait(function() return not call:is_open() end), "the abort is noticed")',
            '{ stop = "stalling" }',
        )

    def test_odd_requests_are_read_and_recorded_as_they_came(self):
        results = self.assert_answers(
            "{ tools = json.array() }",
            'check:that(has("HTTP/1.1 100 Continue") and has("200 OK"), "both responses")'
            r':equal(server:await("tools/list").headers["x-odd"], "\xE9\1")',
            r'{ chunked = true, head = "Expect: 100-continue\r\nX-Odd: \u{E9}\1\r\nno colon\r\n" }',
        )
        head = next(event for event in self.transcript(results["scenarios"][0]) if event["event"] == "head")
        self.assertIn("base64", head)

    def test_a_legacy_server_makes_requests_of_the_client(self):
        body = """
            local server = t:server()
            server:on("tools/list", function(call)
              check:equal(values.get(call:ask("ping"), "result"), {})
              call:default()
            end)
            check:succeeded(t.subject:connect(server):request("tools/list"))
        """
        results = self.assert_holds("client", body, "--", *reference("client"), fields='through = "2025-11-25",')
        self.assertEqual([run["transport"] for run in results["scenarios"]], ["http", "stdio"] * 4)

    def test_the_relay_passes_on_an_exit_status(self):
        body = """
            local server = t:server()
            server:on("tools/list", function(call) call.stdio:stderr("bye"); call.stdio:exit(42) end)
            local listed = t.subject:connect(server):request("tools/list")
            check:that(listed:describe():find("exited with status 42"), "the status", listed:describe())
        """
        self.assert_holds("client", body, "--transport", "stdio", "--", *reference("client"))


class ScriptedClient(Case):
    def test_any_header_can_be_bent(self):
        body = """
            local echo = t:client():request("test/echo", {}, { verb = "PUT", headers = {
              accept = false, Host = "elsewhere.test", ["mcp-METHOD"] = { "a", "b" }, ["X-Empty"] = "",
            } }).result
            local heard = table.concat(echo.headers, "|")
            check:equal(echo.verb, "PUT"):that(not heard:find("Accept"), "no Accept", heard)
            for _, line in ipairs({ "Host: elsewhere.test", "mcp-METHOD: a", "mcp-METHOD: b", "X-Empty: " }) do
              check:that(values.has(echo.headers, line), line, heard)
            end
        """
        self.assert_holds("server", body, "--requirement", "test:*", *ECHO)

    def test_a_raw_request(self):
        body = r"""
            local message = '{"jsonrpc":"2.0","id":1,"method":"nothing"}'
            local call = t:client():raw(
              ("POST /mcp HTTP/1.1\r\nHost: a\r\nHost: b\r\nContent-Length: %d\r\n\r\n%s"):format(#message, message)
            ):wait()
            check:status(call, 404):refused(call, -32601)
        """
        self.assert_holds("server", body, *ECHO)

    def test_a_raw_request_goes_where_the_url_says(self):
        body = """
            require("native.io").connect = function(host, port) error({ host, port }) end
            for url, place in pairs({
              ["http://127.0.0.1/mcp"] = { "127.0.0.1", 80 },
              ["http://localhost:3000"] = { "localhost", 3000 },
              ["http://[::1]?a=b:1"] = { "::1", 80 },
              ["http://[::1]:3000/mcp"] = { "::1", 3000 },
            }) do
              local client = t:client { url = url }
              check:equal(select(2, pcall(client.raw, client, "")), place, url)
            end
        """
        self.assert_holds("server", body, *ECHO)

    def test_a_stream_is_read_as_it_comes_and_can_be_aborted(self):
        body = """
            local client = t:client()
            local stream = client:send("test/stream")
            check:that(stream:await("test/tick"), "an event while the stream is open")
            stream:abort()
            check:equal(client:request("test/abandoned").result.abandoned, true)
        """
        self.assert_holds("server", body, *ECHO)

    def test_ids_beyond_a_double_are_kept_apart(self):
        body = """
            local client = t:client()
            for _, id in ipairs({ 9007199254740993, json.number("123456789012345678901234567890"), 0, "" }) do
              check:equal(client:request("server/discover", {}, { id = id }).response.id, id)
            end
        """
        self.assert_holds("server", body, *ECHO)

    def test_credentials_are_sent_and_never_written(self):
        body = """
            local headers = t:client():request("test/echo").result.headers
            check:that(values.has(headers, "X-Key: s3cret" .. "-value"), "the header")
            t:check("jsonrpc:error:shape"):equal(headers, {})
        """
        credentials = ["--header", "X-Key: s3cret-value", "--header", "Authorization: Basic ab"]
        self.judge("server", "-v", "--scenario", self.scenario(body), *credentials, *ECHO, status=1)
        self.assertIn("pass  test:own:holds", self.last.stdout)
        self.assertRegex(self.last.stdout, r"X-Key: \[redacted:\w{8}\]")
        self.assertNotIn("s3cret", self.written())

    def test_a_secret_that_spells_part_of_an_id_hides_no_failure(self):
        server = over_http(reference("server", "lists no versions"))
        self.judge("server", "--scenario", "*/discover", "--header", "X-Team: lifecycle", *server, status=1)

    def test_no_tool_runs_on_a_server_that_is_no_fixture(self):
        server = ["--scenario", "server/tools", *NEWEST, "--", *reference("server", "has tools of its own")]
        for flags, calls in [([], False), (["--fixtures"], True)]:
            results = self.judge("server", "-v", *flags, *server, status=0)
            listed = set(re.findall(r'"name":"(test_\w+|delete_everything)"', self.last.stdout))
            called = [line for line in self.last.stdout.splitlines() if '"method":"tools/call"' in line]
            self.assertIn("delete_everything", listed)
            self.assertEqual(any(f'"{name}"' in line for name in listed for line in called), calls)
        self.assertEqual(results["subject"]["revisions"][:2], ["2026-07-28", "2025-11-25"])
