"""check: recordings of each kind, as people really have them."""

import base64
import json

from tests.live import INITIALIZE, INITIALIZED, NEWEST, LiveCase, headers_for, lines, request
from tests.support import over_http, reference


def result(number, **members):
    return {"jsonrpc": "2.0", "id": number, "result": members}


CACHEABLE = {
    "ttlMs": 0,
    "cacheScope": "private",
    "_meta": {"io.modelcontextprotocol/serverInfo": {"name": "by-hand", "version": "3"}},
}
DISCOVERED = result(1, resultType="complete", supportedVersions=["2026-07-28"], capabilities={"tools": {}}, **CACHEABLE)
UNTYPED = [request("server/discover"), DISCOVERED, request("tools/list", 2), result(2, tools=[], **CACHEABLE)]
STATES_TYPE = ("server", "jsonrpc:result:states-type")


def entry(message, status=200, media_type="application/json", url="https://a.test/mcp", **content):
    def listed(headers):
        return [{"name": name.lower(), "value": value} for name, value in headers.items()]

    return {
        "startedDateTime": f"2026-08-01T10:00:0{message.get('id', 0)}.000Z",
        "request": {
            "method": "POST",
            "url": url,
            "httpVersion": "http/2.0",
            "headers": listed({":authority": "a.test", "Authorization": "Bearer s3cret", **headers_for(message)}),
            "postData": {"mimeType": "application/json", "text": json.dumps(message)},
        },
        "response": {
            "status": status,
            "headers": listed({"Content-Type": media_type, "Content-Encoding": "gzip", "X-Accel-Buffering": "no"}),
            "content": {"mimeType": media_type, **content},
        },
    }


class Check(LiveCase):
    def check(self, data, status, *arguments):
        (self.folder / "recording").write_bytes(data if isinstance(data, bytes) else data.encode())
        self.last = self.mcpspar("check", "--format", "json", *arguments, "recording", status=status)
        return json.loads(self.last.stdout) if status != 2 else self.last.stderr

    def test_transcripts_get_the_verdicts_of_the_live_run(self):
        untagged = reference("server", "tags only the acknowledgment")
        for role, scenario, peer in [
            ("client", "client/lifecycle/fallback/bare-40*", ["--", *reference("client", "gives up on a bare 404")]),
            ("server", "server/subscriptions/notify", [*over_http(untagged), "--timeout", "1s"]),
            ("server", "server/lifecycle/handshake", ["--", *reference("server", "crashes on ping")]),
        ]:
            arguments = ["--profile", "all", "--scenario", scenario, *NEWEST, *peer]
            with self.subTest(arguments):
                self.setUp()
                self.assert_check_repeats(self.judge(role, "--strict", *arguments, status=1), "--strict")

    def test_an_own_requirement_needs_its_file(self):
        name = self.scenario('check:that(false, "it")')
        self.judge("server", "--scenario", name, "--", *reference("server"), status=1)
        self.assertIn("add its file with --include", self.mcpspar("check", "out/transcripts", status=3).stdout)
        self.assertIn(
            "FAIL  test:own:holds", self.mcpspar("check", "--include", name, "out/transcripts", status=1).stdout
        )

    def test_messages_however_they_were_saved(self):
        clean = lines(*UNTYPED)
        wrapped = lines(*({"from": side, "message": each} for side, each in zip(["client", "server"] * 2, UNTYPED)))
        for text in [
            clean,
            "\ufeff" + clean,
            clean.replace("\n", "\r\n"),
            "\n" + clean.replace("\n", "\n \n"),
            clean.strip(),
            wrapped,
        ]:
            with self.subTest(text):
                self.assertEqual(self.broken(self.check(text, 1)), [STATES_TYPE])
        results = self.check(clean + '{"jsonrpc": "2.0", "id"', 1)
        self.assertIn("the last line is cut short", results["notices"][0]["message"])
        self.assertEqual(
            next(row["example"]["events"] for row in results["requirements"] if row["verdict"] == "fail"), [3, 4]
        )

    def test_a_legacy_exchange_with_requests_both_ways(self):
        hello = {**INITIALIZE, "params": {**INITIALIZE["params"], "capabilities": {"roots": {}}}}
        info = {"name": "old", "version": "1"}
        greeted = result(0, protocolVersion="2025-11-25", capabilities={"tools": {}}, serverInfo=info)
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "a"}}
        roots = {"jsonrpc": "2.0", "id": 1, "method": "roots/list"}
        refusal = {"jsonrpc": "2.0", "id": 7, "error": {"code": -32601, "message": "no"}}
        exchange = [call, roots, result(1, roots=[]), result(1, content=[])]
        self.check(lines(request("server/discover", 7), refusal, hello, greeted, INITIALIZED, *exchange), 0)
        # A recording that begins in the middle lacks the handshake, through nobody's fault.
        self.check(lines(result(9), *exchange), 0)

    def test_saying_no_does_not_show_that_a_client_has_a_feature(self):
        info = {"name": "old", "version": "1"}
        greeted = result(0, protocolVersion="2025-11-25", capabilities={}, serverInfo=info)
        form = {"message": "Who?", "requestedSchema": {"type": "object", "properties": {}}}
        elicit = {"method": "elicitation/create", "params": form}
        for feature, asked, no, yes in [
            ("roots", {"method": "roots/list"}, {"roots": []}, {"roots": [{"uri": "file:///a"}]}),
            ("elicitation", elicit, {"action": "decline"}, {"action": "accept"}),
        ]:
            opening = [INITIALIZE, greeted, INITIALIZED, {"jsonrpc": "2.0", "id": "s", **asked}]
            only = ["--requirement", f"{feature}:capability:declared", "--requirement", "jsonrpc:*"]
            self.check(lines(*opening, result("s", **no)), 3, *only)
            self.check(lines(*opening, result("s", **yes)), 1, *only)

    def test_har(self):
        encoded = base64.b64encode(f"data: {json.dumps(UNTYPED[3])}\n\n".encode()).decode()
        entries = [
            entry(UNTYPED[2], media_type="text/event-stream", text=encoded, encoding="base64"),
            entry(UNTYPED[0], text=json.dumps(DISCOVERED)),
            entry({"event": "click"}, url="https://a.test/analytics", text="ok"),
            entry(request("prompts/list", 3), size=500),
            entry(request("subscriptions/listen", 4, notifications={}), media_type="text/event-stream"),
            entry(request("resources/list", 5), status=0),
        ]
        for indent in (None, 2):
            results = self.check("\ufeff" + json.dumps({"log": {"entries": entries}}, indent=indent), 1, "-v")
            self.assertEqual(self.broken(results), [STATES_TYPE])
            self.assertEqual(self.judged(results)["client", "http:headers:mirror-body", "2026-07-28"], "pass")
            self.assertIn("-> POST /mcp", self.last.stderr)
            self.assertNotIn("s3cret", self.last.stdout + self.last.stderr)

    def test_anything_else_is_named_with_its_line(self):
        start = {"seq": 1, "event": "start", "format": 1, "scenario": "s", "role": "both", "transport": "stdio"}
        for data, cause in [
            ("", "recording:1: the file is empty"),
            ("\nDEBUG ready\n", "recording:2: not JSON (a value is expected at byte 1)"),
            ('{\n "log": {\n  "entries": [,]\n}}', "recording:3: not JSON: a value is expected"),
            ('{\n "a": 1\n}', "recording:1: not a transcript, JSON Lines of messages, or a HAR file"),
            ('{"log": {"entries": [1, {}]}}', "none of the 2 entries posts a JSON-RPC message"),
            (lines({**start, "format": 2}), "recording:1: the transcript's format is 2"),
            (lines(start, {"seq": 2}), "recording:2: not an event"),
            (lines(start, {"seq": 2, "event": "data", "from": "Client"}), 'recording:2: "from" is "Client", not'),
            (lines(start, {"seq": 2, "event": "stderr", "text": None}), 'recording:2: "text" is not a string'),
            (lines(start, {"seq": 2, "event": "data", "channel": 1}), 'recording:2: "from" is missing'),
            (lines(start, {"seq": 2, "event": "check", "id": "a", "ok": "no", "evidence": []}), '"ok" is "no", not'),
            (lines(*UNTYPED).replace("\n", "\r"), "recording:1: not JSON (text follows the value"),
            (
                lines(start, {"seq": 2, "event": "abort", "channel": 4}),
                "recording:2: cannot be judged: its channel was never opened",
            ),
        ]:
            with self.subTest(cause):
                self.assertIn(cause, self.check(data, 2))
        self.assertIn("cannot read gone: No such file", self.mcpspar("check", "gone", status=2).stderr)

    def test_memory_does_not_grow_with_finished_requests(self):
        # By the first sample both queues of the index of requests are full.
        probe = self.write(
            "memory.lua",
            """
            requirement "test:memory:steady" {
              level = "MUST", role = "client", summary = "Memory is steady.",
              on_request = function(check, request)
                if request.id == 8400 or request.id == 10448 then
                  collectgarbage()
                  check.state.first = check.state.first or collectgarbage("count")
                  local growth = collectgarbage("count") - check.state.first
                  check:value(growth < 64, "no growth", "KiB", growth)
                end
              end,
            }
        """,
        )
        events = [{"event": "start", "format": 1, "scenario": "long", "role": "both", "transport": "http"}]
        for number in range(1, 10449):
            asked, answer = request("tools/list", number), {"tools": [], **CACHEABLE}
            if number % 4 == 0:
                asked = request("subscriptions/listen", number, notifications={})
                answer = {"_meta": {**CACHEABLE["_meta"], "io.modelcontextprotocol/subscriptionId": number}}
            answer = result(number, resultType="complete", **answer)
            head = "".join(f"{name}: {value}\r\n" for name, value in headers_for(asked).items())
            of = {"channel": number}
            events += [
                {**of, "event": "open", "transport": "http", "peer": 1},
                {**of, "event": "head", "from": "client", "text": f"POST /mcp HTTP/1.1\r\n{head}\r\n"},
                {**of, "event": "data", "from": "client", "text": json.dumps(asked)},
                {**of, "event": "end", "from": "client", "how": "clean"},
                {
                    **of,
                    "event": "head",
                    "from": "server",
                    "text": "HTTP/1.1 200 OK\r\nContent-Type: application/json\r\n\r\n",
                },
                {**of, "event": "data", "from": "server", "text": json.dumps(answer)[: None if number % 2 else -1]},
                {**of, "event": "end", "from": "server", "how": "clean"} if number % 2 else {**of, "event": "abort"},
            ]
        results = self.check(
            lines(*({"seq": seq, **event} for seq, event in enumerate(events, 1))), 0, "--include", probe
        )
        self.assertEqual(next(row["met"] for row in results["requirements"] if row["id"] == "test:memory:steady"), 2)
