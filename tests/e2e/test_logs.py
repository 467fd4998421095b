"""check and replay: logs and exports of other programs, and what those programs lose."""

import base64
import gzip
import json
import subprocess
import zlib

from tests.e2e.test_check import DISCOVERED, STATES_TYPE, UNTYPED, entry, result
from tests.live import INITIALIZE, INITIALIZED, LiveCase, lines, request
from tests.support import MCPSPAR, reference

GREETED = result(0, protocolVersion="2025-11-25", capabilities={"tools": {}}, serverInfo={"name": "a", "version": "1"})
OPENING = [("client", INITIALIZE), ("server", GREETED), ("client", INITIALIZED)]
NOT_EMPTY = ("server", "ping:request:empty-result")


def legacy(method, number=None, **params):
    return {"method": method, "params": params, "jsonrpc": "2.0", **({} if number is None else {"id": number})}


def session(**pong):
    return [*OPENING, ("client", legacy("ping", 1)), ("server", result(1, **pong))]


def text_of(message):
    return message if isinstance(message, str) else json.dumps(message, ensure_ascii=False)


def bare(traffic, only=None):
    return "".join(text_of(message) + "\n" for side, message in traffic if only in (None, side))


def desktop(traffic, name="files"):
    prefix = f"2026-03-04T05:06:07.089Z [{name}] [info] "
    noise = '{"error": "no cache", "method": "GET"}\n'
    return f"{prefix}Initializing server...\n{noise}" + "".join(
        f"{prefix}Message from {side}: {text_of(message)} {{ metadata: undefined }}\nclient -> server {{\"a\": 1}}\n"
        for side, message in traffic
    )


def editor(traffic):
    marks = {"client": "editor -> server", "server": "server -> editor"}
    return "".join(
        f"2026-03-04 05:06:07.089 [debug] [{marks[side]}] {text_of(message)}\n"
        f"2026-03-04 05:06:07.090 [warning] [server stderr] saw {text_of(message)}\n"
        for side, message in traffic
    )


def prefixed(traffic):
    return "[main] up\n" + "".join(f"[12:00:01] DEBUG wire: {text_of(message)} (2 ms)\n" for _, message in traffic)


def history(traffic):
    items = [{"direction": "request", "message": message} for _, message in traffic if "method" in message]
    for _, message in traffic:
        if "method" not in message:
            next(item for item in items if item["message"].get("id") == message["id"])["response"] = message
    return json.dumps(items, indent=1)


def exchange(message, text=None, status=200, headers=(), verb="POST", path="/mcp", **content):
    sent = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    if message.get("method") != "initialize":
        sent["MCP-Protocol-Version"] = "2025-06-18"
    got = {"Content-Type": "application/json", **dict(headers)}
    return {
        "request": {
            "method": verb,
            "url": f"https://a.test{path}",
            "headers": [{"name": name, "value": value} for name, value in sent.items()],
            **({"postData": {"text": json.dumps(message)}} if message else {}),
        },
        "response": {
            "status": status,
            "headers": [{"name": name, "value": value} for name, value in got.items()],
            "content": {**content, **({"text": text} if text else {})},
        },
    }


def har(*entries):
    return json.dumps({"log": {"entries": entries}})


class RecordingCase(LiveCase):
    def check(self, status, *files):
        names = [f"file{number}" for number in range(len(files))]
        for name, data in zip(names, files):
            (self.folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        self.last = self.mcpspar("check", "--strict", "--format", "json", *names, status=status)
        self.results = json.loads(self.last.stdout) if status != 2 else None
        return self.results and self.broken(self.results)

    def notices(self):
        return " ".join(notice["message"] for notice in self.results.get("notices", []))


class Layouts(RecordingCase):
    def test_each_layout_gets_the_same_verdicts(self):
        for name, write in {
            "desktop": desktop,
            "editor": editor,
            "prefixed": prefixed,
            "history": history,
            "array": lambda traffic: json.dumps([message for _, message in traffic]),
            "pretty array": lambda traffic: json.dumps([message for _, message in traffic], indent=2),
            "a message a line": lambda traffic: "[\n" + ",\n".join(text_of(each) for _, each in traffic) + "\n]",
            "PowerShell": lambda traffic: desktop(traffic).replace("\n", "\r\n").encode("utf-16"),
            "big-endian": lambda traffic: ("\ufeff" + bare(traffic)).encode("utf-16-be"),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.check(0, write(session())), [])
                self.assertEqual(self.check(1, write(session(mood="\U0001f600"))), [NOT_EMPTY])
                self.assertIn("\U0001f600", json.dumps(self.results, ensure_ascii=False))

    def test_a_pipe(self):
        done = subprocess.run([MCPSPAR, "check", "/dev/stdin"], input=bare(session(a=1)).encode(), capture_output=True)
        self.assertIn(b"FAIL  ping:request:empty-result", done.stdout)

    def test_an_unread_layout_is_told_what_is_read(self):
        for text in ["started\nstopped\n", "[1, 2]", '[\n {"name": "a"}\n]', '{"level": "info"}\n' * 2]:
            self.check(2, text)
            self.assertRegex(self.last.stderr, "Claude Desktop.*VS Code.*Inspector.*mcpspar proxy")

    def test_a_stray_line_is_a_finding_and_the_rest_is_judged(self):
        for stray in ["listening", '{"level": "info"}']:
            for place in (0, 1):
                traffic = session(a=1)
                traffic.insert(place, ("server", stray))
                self.assertCountEqual(
                    self.check(1, bare(traffic)), [NOT_EMPTY, ("server", "jsonrpc:message:well-formed")]
                )

    def test_a_log_goes_on_over_restarts_and_may_have_several_servers(self):
        self.check(0, bare(session()) * 2)
        self.check(0, editor(session()) * 2)
        self.check(0, desktop([("client", UNTYPED[0])]) + desktop([("client", UNTYPED[0]), ("server", DISCOVERED)]))
        one, other = desktop(session()).splitlines(True), desktop(session(), "mail").splitlines(True)
        self.check(0, "".join(a + b for a, b in zip(one, other)))

    def test_a_faulty_answer_to_the_server_is_the_clients(self):
        hello = {**INITIALIZE, "params": {**INITIALIZE["params"], "capabilities": {"roots": {}}}}
        broken = self.check(1, lines(hello, GREETED, INITIALIZED, legacy("roots/list", 5), result(5, folders=[])))
        self.assertEqual({side for side, _ in broken}, {"client"})

    def test_the_history_has_progress_after_the_entry_with_the_response(self):
        items = json.loads(history(OPENING))
        call = legacy("tools/call", 1, name="a", _meta={"progressToken": 1})
        report = legacy("notifications/progress", progressToken=1, progress=1)
        items += [
            {"timestamp": "2026-03-04T05:06:07.900Z", "direction": "request", "message": call},
            {"timestamp": "2026-03-04T05:06:08.100Z", "direction": "notification", "message": report},
        ]
        items[-2].update(response=result(1, content=[]), duration=300)
        self.check(0, json.dumps(items))
        items[-2].update(duration=100)
        self.assertEqual(self.check(1, json.dumps(items)), [("server", "progress:report:stops-at-response")])

    def test_the_inspectors_network_list(self):
        items = [
            {
                "method": "POST",
                "url": "https://a.test/mcp",
                "requestHeaders": {field["name"]: field["value"] for field in entry(asked)["request"]["headers"]},
                "requestBody": json.dumps(asked),
                "responseStatus": 200,
                "responseHeaders": {"content-type": "application/json"},
                "responseBody": json.dumps(answer),
            }
            for asked, answer in (UNTYPED[:2], UNTYPED[2:])
        ]
        self.assertEqual(self.check(1, json.dumps(items, indent=2)), [STATES_TYPE])


class Halves(RecordingCase):
    def test_they_are_paired_in_either_order(self):
        for status, pong, broken in [(0, {}, []), (1, {"a": 1}, [NOT_EMPTY])]:
            sent, got = bare(session(**pong), "client"), bare(session(**pong), "server")
            self.assertEqual(self.check(status, sent, got), broken)
            self.assertEqual(self.check(status, got, bare(session()), sent), broken)

    def test_requests_both_ways_with_the_same_ids_and_a_token_used_again(self):
        def call(number):
            return "client", legacy("tools/call", number, name="a", _meta={"progressToken": "p"})

        report = ("server", legacy("notifications/progress", progressToken="p", progress=1))
        traffic = [*OPENING, call(1), ("server", legacy("ping", 0)), ("client", result(0)), report]
        traffic += [("server", result(1, content=[])), ("client", legacy("ping", 2)), call(3), report]
        traffic += [("server", result(2)), ("server", result(3, content=[]))]
        self.check(0, bare(traffic, "client"), bare(traffic, "server"))
        self.assertEqual(self.check(3, bare(traffic, "client")), [])
        self.assertEqual(self.check(3, bare(traffic, "server")), [])
        late = self.check(1, bare(traffic, "client"), bare([*traffic, report], "server"))
        self.assertEqual({id for _, id in late}, {"progress:report:stops-at-response", "progress:report:rises"})

    def test_a_response_to_nothing_is_found(self):
        traffic = [*OPENING, ("server", result(77)), *session()[3:]]
        broken = self.check(1, bare(traffic, "client"), bare(traffic, "server"))
        self.assertEqual(broken, [("server", "jsonrpc:response:echoes-id")])

    def test_one_alone_is_no_pass(self):
        for side, cause in [("client", "requests and no responses"), ("server", "responses and no requests")]:
            self.assertEqual(self.check(3, bare(session(), side), bare(session())), [])
            self.assertIn(cause, self.last.stdout)


class Losses(RecordingCase):
    def test_a_truncated_message_blames_nobody(self):
        traffic = [*OPENING, ("client", legacy("tools/list", 7)), ("server", result(7, tools=[])), *session()[3:]]
        for place, (side, message) in enumerate(traffic[:5]):
            text = json.dumps(message)
            for shortened in [text[:-25], text[:25] + "[40 chars truncated]" + text[-26:]]:
                with self.subTest(shortened):
                    damaged = [*traffic[:place], (side, shortened), *traffic[place + 1:]]
                    self.check(0, desktop([*damaged, ("server", legacy("ping", 1)), ("client", result(1))]))
                    self.assertIn("1 message(s), the first at line", self.notices())

    def test_the_response_to_a_truncated_request_is_judged(self):
        asked = legacy("tools/list", 1, cursor="ab[9 chars truncated]yz")
        traffic = [*OPENING, ("client", asked), ("server", result(1, tools=[{"name": "a"}]))]
        self.assertIn(("server", "shape:server:tools"), self.check(1, desktop(traffic)))

    def test_a_method_that_the_logger_damaged_blames_nobody(self):
        text = desktop([*OPENING, ("client", legacy("tools/list", 1)), ("server", result(1, tools=[]))])
        for method in [b'"tools/\xffist"', b'"to[9 chars truncated]']:
            with self.subTest(method):
                self.check(0, text.encode().replace(b'"tools/list"', method))
                self.assertIn("1 message(s), the first at line", self.notices())

    def test_text_on_the_wire_that_speaks_of_truncation_is_judged(self):
        self.assertEqual(self.check(1, bare(session(a="[9 chars truncated]"))), [NOT_EMPTY])

    def test_bodies_of_a_har_file(self):
        first = entry(UNTYPED[0], text=json.dumps(DISCOVERED))
        body = json.dumps(UNTYPED[3]).encode()

        def encoded(data):
            return entry(UNTYPED[2], text=base64.b64encode(data).decode(), encoding="base64")

        for data in [body, gzip.compress(body), zlib.compress(body)]:
            self.assertEqual(self.check(1, har(first, encoded(data))), [STATES_TYPE])
        cut_request = entry(UNTYPED[2], text=body.decode())
        cut_request["request"].update(bodySize=900, postData={"text": '{"jsonrpc": "2.0", "id'})
        for lost in [
            encoded(gzip.compress(body)[:-40]),
            encoded(b"\x1b\x03\x00\xf8\xa5\x01"),
            entry(UNTYPED[2], text=body.decode()[:30], size=len(body)),
            entry(UNTYPED[2], size=len(body)),
            entry(UNTYPED[2], media_type="text/event-stream", text="data: " + body.decode()[:30]),
            cut_request,
        ]:
            with self.subTest(lost):
                self.check(0, har(first, lost))
                self.assertIn("1 message(s) were truncated or left out", self.notices())
        broken = self.check(1, har(first, entry(UNTYPED[2], text=body.decode()[:30], size=30)))
        self.assertIn(("server", "jsonrpc:message:well-formed"), broken)

    def test_a_har_file_without_responses_is_not_judged(self):
        given = {"Mcp-Session-Id": "0123456789abcdefghijklmnopqrstuv"}
        streamable = [exchange(INITIALIZE, headers=given)]
        streamable += [exchange(INITIALIZED, status=202), exchange(legacy("ping", 1))]
        for later in streamable[1:]:
            later["request"]["headers"].append({"name": "Mcp-Session-Id", "value": given["Mcp-Session-Id"]})
        sse = [exchange({}, verb="GET", path="/sse", headers={"Content-Type": "text/event-stream"})]
        sse += [exchange(each, "Accepted", 202, path="/post?s=1") for side, each in session() if side == "client"]
        for entries in (streamable, sse):
            self.assertEqual(self.check(3, har(*entries)), [])
            self.assertIn("none of the server's messages", self.last.stdout)


class Replay(RecordingCase):
    def test_what_was_lost_is_neither_sent_nor_expected(self):
        cut = legacy("tools/call", 2, name="erase", arguments={"path": "/a[9 chars truncated]z"})
        traffic = [*session(), ("client", cut), ("server", result(2, content=[]))]
        traffic[1] = ("server", json.dumps(GREETED)[:50])
        self.write("bug.log", desktop(traffic))
        done = self.mcpspar("replay", "bug.log", "-v", "--", *reference("server"), status=0)
        self.assertIn('"method":"initialize"', done.stdout)
        self.assertNotIn("erase", done.stdout)
        self.mcpspar("replay", "bug.log", "--role", "client", "--", *reference("client"), status=0)

    def test_requests_alone_give_nothing_to_compare(self):
        self.write("in.log", bare(session(), "client"))
        done = self.mcpspar("replay", "in.log", "--", *reference("server"), status=2)
        self.assertIn("nothing to compare with", done.stderr)

    def test_a_difference_is_found(self):
        traffic = [("client", request("nothing/here")), ("server", result(1, resultType="complete"))]
        self.write("bug.log", editor(traffic))
        self.assertIn("replay:", self.mcpspar("replay", "bug.log", "--", *reference("server"), status=1).stdout)
