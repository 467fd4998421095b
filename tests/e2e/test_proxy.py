"""proxy: what passes through it, what it holds against whom, and --inject."""

import http.client
import json
import os
import socket
import subprocess
from urllib.parse import urlsplit

from tests.live import INITIALIZE, INITIALIZED, LiveCase, ask, headers_for, lines, post, request
from tests.support import MCPSPAR, reference, subject

LISTEN = request("subscriptions/listen", notifications={"toolsListChanged": True})


class OverHttp(LiveCase):
    def echo_server(self, *certificate):
        self.echo = self.start(subject("echo_server", '"echo"', "0", *certificate), stderr=subprocess.DEVNULL)
        return f"http{'s' if certificate else ''}://127.0.0.1:{self.echo.stdout.readline().split()[1]}/mcp"

    def served(self, *scenario):
        server = self.start([MCPSPAR, "serve", *scenario], stderr=subprocess.DEVNULL)
        return server.stdout.readline().strip()

    def injecting(self, upstream, script):
        return self.listen("proxy", "--url", upstream, "--inject", self.write("inject.lua", script))

    def test_only_the_hops_own_headers_change(self):
        upstream = self.echo_server()
        place = urlsplit(self.listen("proxy", "--url", upstream))
        body = json.dumps(request("test/echo"))
        kept = [
            f"{name}: {value}" for name, value in headers_for(request("test/echo")).items() if name != "Content-Type"
        ]
        kept += ["x-TWICE: 1", "Origin: http://a.test", "X-Twice: 2", "X-Empty: "]
        head = "\r\n".join(["POST /mcp HTTP/1.1", "Host: proxy", "Connection: close, X-Hop", "X-Hop: 1", *kept])
        with socket.create_connection((place.hostname, place.port)) as connection:
            connection.sendall(
                f"{head}\r\nTransfer-Encoding: chunked\r\n\r\n{len(body):x}\r\n{body}\r\n0\r\n\r\n".encode()
            )
            response = http.client.HTTPResponse(connection)
            response.begin()
            heard = json.loads(response.read())["result"]["headers"]
        self.assertEqual(heard, [f"Host: {urlsplit(upstream).netloc}", *kept, f"Content-Length: {len(body)}"])
        self.assertIn(("set-COOKIE", "visit=cookie-s3cret; Path=/"), response.getheaders())
        self.assertEqual(self.broken(self.stop(1)), [("client", "http:request:json-content-type")])

    def test_a_stream_is_not_buffered_and_an_abort_reaches_the_server(self):
        url = self.listen("proxy", "--url", self.echo_server())
        with post(url, request("test/stream")) as stream:
            self.assertIn(b"test/tick", stream.readline())
        self.assertTrue(ask(url, request("test/abandoned"))[1]["result"]["abandoned"])
        self.assertEqual(self.broken(self.stop(0)), [])

    def test_each_side_is_blamed_for_its_own(self):
        mock = """
            local meta = { [protocol.META.server_info] = { name = "mcpspar-server", version = "1" } }
            local untyped = { tools = json.array(), ttlMs = 0, cacheScope = "private", _meta = meta }
            return scenario { run = function(t) t:server { strict = true }:on("tools/list", rpc.exactly(untyped)) end }
        """
        url = self.listen("proxy", "--url", self.served(self.write("mock.lua", mock)))
        ask(url, request("server/discover"), **{"MCP-Protocol-Version": "2026-07-27"})
        ask(url, request("tools/list"))
        results = self.stop(1)
        blamed = [("client", "lifecycle:envelope:header-matches-meta"), ("server", "jsonrpc:result:states-type")]
        self.assertEqual(self.broken(results), blamed)
        self.assertRegex(results["subject"]["name"], "^by-hand 3 and mcpspar-server")
        self.assert_check_agrees(results)
        self.assertIn(
            blamed[1][1],
            subprocess.run(
                results["scenarios"][1]["rerun"], shell=True, cwd=self.folder, capture_output=True, text=True
            ).stdout,
        )

    def test_a_legacy_server_and_other_paths_raise_no_alarm(self):
        url = self.listen("proxy", "--url", self.served("client/lifecycle/fallback/bare-404"))
        self.assertEqual(ask(url, request("server/discover"))[0], 404)
        self.assertEqual(ask(url.replace("/mcp", "/token"), {"grant_type": "refresh_token"})[0], 404)
        with post(url, INITIALIZE) as response:
            session = {"Mcp-Session-Id": response.getheader("Mcp-Session-Id")}
        self.assertEqual(ask(url, INITIALIZED, **session)[0], 202)
        results = self.stop(0)
        self.assertEqual(self.judged(results)["server", "lifecycle:handshake:result-shape", "2025-11-25"], "pass")
        self.assertEqual(results["subject"]["client"]["revisions"], ["2026-07-28", "2025-11-25"])
        counted = [row for row in results["requirements"] if row["verdict"] != "not-applicable"]
        self.assertEqual({row["revision"] for row in counted if row["role"] == "server"}, {"2025-11-25"})

    def test_a_server_that_dies_is_blamed_and_one_that_is_gone_is_not(self):
        url = self.listen("proxy", "--url", self.echo_server())
        ask(url, request("server/discover"))
        self.assertRaises(ConnectionError, ask, url, request("test/die"))
        # A dying process may close this connection while its port still accepts the next.
        self.echo.wait()
        with post(url, request("tools/list")) as response:
            self.assertEqual(response.status, 502)
        row = next(row for row in self.stop(1)["requirements"] if row["id"] == "jsonrpc:request:answered")
        self.assertEqual(row["broken"], 1)

    def test_https_upstream(self):
        subprocess.run(
            "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=test "
            "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem && cat key.pem cert.pem > both.pem",
            shell=True,
            cwd=self.folder,
            check=True,
            capture_output=True,
        )
        upstream = self.echo_server("both.pem")
        with post(self.listen("proxy", "--url", upstream), request("server/discover")) as response:
            self.assertIn(b"certificate", response.read())
        self.assertRegex(self.stop(3)["problems"][0]["message"], "^TLS with the server failed: .*certificate")
        url = self.listen("proxy", "--url", upstream, env={**os.environ, "SSL_CERT_FILE": "cert.pem"})
        self.assertEqual(ask(url, request("server/discover"))[0], 200)

    def test_credentials_pass_and_are_not_written(self):
        upstream = self.echo_server()
        call = request(
            "test/echo",
            arguments={
                "password": 'pass-s3cret\\"',
                "url": "https://a.test/?access_token=s3cret&b=1",
                "nested": json.dumps({"client_secret": '\\"s3cret'}),
            },
        )
        for flags in ([], ["--keep-secrets"]):
            url = self.listen("proxy", "-v", "--url", upstream, "--header", "X-Own: own-s3cret", *flags)
            for _ in range(2):
                heard = ask(url, call, Authorization="Bearer bearer-s3cret", Cookie="a=crumb-s3cret")[1]["result"][
                    "headers"
                ]
            self.assertLessEqual({"Authorization: Bearer bearer-s3cret", "X-Own: own-s3cret"}, set(heard))
            results = self.stop(0)
            transcript = (self.folder / "out" / "transcripts" / "proxy.jsonl").read_text()
            written = transcript + self.shown + self.report + json.dumps(results)
            self.assertEqual(
                "s3cret" in written, bool(flags), [line for line in written.splitlines() if "s3cret" in line][:1]
            )
            heads = [event["text"] for event in self.transcript(results["scenarios"][0]) if event["event"] == "head"]
            self.assertEqual(heads[0], heads[2])
            self.assert_check_agrees(results)

    def test_a_script_rewrites_delays_and_drops(self):
        url = self.injecting(
            self.served(),
            """
            return function(message, hop)
              if message.method == "prompts/list" then
                hop:delay(20)
                hop:rewrite(values.merge(message.value, { method = "tools/list", id = "changed" }))
              elseif message.method == "notifications/subscriptions/acknowledged" then
                hop:drop()
              elseif message.method == "notifications/tools/list_changed" then
                hop:rewrite("not JSON")
              elseif values.get(message.result, "content") then
                message.result.content[1].text = "rewritten and longer"
                hop:rewrite(message.value)
              end
            end
        """,
        )
        self.assertEqual(ask(url, request("prompts/list"))[1]["id"], "changed")
        with post(url, LISTEN) as stream:
            called = ask(url, request("tools/call", name="test_trigger_tool_change"))[1]
            self.assertEqual([stream.readline(), stream.readline()], [b"event: message\n", b"data: not JSON\n"])
        self.assertEqual(called["result"]["content"][0]["text"], "rewritten and longer")
        results = self.stop(0)
        self.assertEqual(self.broken(results), [])
        self.assert_check_agrees(results)

    def test_a_script_ends_a_stream(self):
        for how, error in [("cut", http.client.IncompleteRead), ("reset", ConnectionResetError)]:
            script = "return function(m, hop) if m.subscription then hop:after(10, function() hop:%s() end) end end"
            with self.subTest(how), post(self.injecting(self.served(), script % how), LISTEN) as stream:
                self.assertRaises(error, stream.read)
                self.assertEqual(self.broken(self.stop(0)), [])

    def test_a_transcript_can_be_checked_after_a_kill(self):
        url = self.listen("proxy", "--url", self.echo_server())
        ask(url, request("server/discover"), Accept="*/*")
        self.process.kill()
        self.process.wait()
        self.assertIn("are incomplete", self.mcpspar("gate", "out", status=3).stderr)
        self.assertIn("FAIL  http:request:accepts-both", self.mcpspar("check", "out/transcripts", status=1).stdout)


class OverStdio(LiveCase):
    def test_bytes_pass_unchanged(self):
        text = lines(request("tools/list")).replace("\n", "\r\n\n") + "x" * 200000 + "\nunfinished é"
        self.assertEqual(self.through(["proxy", "--", "cat"], text, 1), text)
        script = self.write("inject.lua", "return function() end")
        self.assertEqual(self.through(["proxy", "--inject", script, "--", "cat"], text, 1), text)

    def test_both_sides_are_judged(self):
        pings = [{"jsonrpc": "2.0", "id": number, "method": "ping"} for number in ("text-id", 1.5)]
        server = reference("server", "logs to standard output")
        output = self.through(["proxy", "--", *server], lines(INITIALIZE, INITIALIZED, *pings), 1)
        self.assertIn("handling ping\n", output)
        self.assertEqual(
            self.broken(self.results()),
            [("client", "jsonrpc:request:id-type"), ("server", "jsonrpc:message:well-formed")],
        )
        self.assert_check_agrees(self.results())

    def test_a_script_drops_a_request(self):
        script = self.write("inject.lua", "return function(m, hop) if m.id == 1 then hop:drop() end end")
        text = lines(request("tools/list", 1), request("tools/list", 2))
        output = self.through(["proxy", "--inject", script, "--", *reference("server")], text, 0)
        self.assertEqual([json.loads(line)["id"] for line in output.splitlines()], [2])

    def test_mistakes_are_named(self):
        for script, status, cause in [
            ("return 1", 2, "inject.lua: the file does not end with return function"),
            ("-- unfinished\nreturn function(", 2, "inject.lua:2:"),
            ("return function(m, hop)\n hop:dorp() end", 3, "inject.lua:2: attempt to call"),
        ]:
            self.through(["proxy", "--inject", self.write("inject.lua", script), "--", "cat"], lines(LISTEN), status)
            self.assertIn(cause, self.shown)
        self.through(["proxy", "--", "./absent"], "", 3)
        self.assertIn('"./absent" cannot be run', self.shown)
