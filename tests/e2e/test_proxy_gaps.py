"""proxy: content codings, redirects, other paths and protected servers. What it cannot judge is no pass."""

import base64
import gzip
import http.client
import json
import socket
import sys
import threading
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from tests.live import INITIALIZE, INITIALIZED, LiveCase, ask, headers_for, lines, post, request

LIST = request("tools/list")
BAD_TOOL = [("server", "schema:definition:valid"), ("server", "shape:server:tools")]
IDENTITY = {"name": "packer", "version": "1"}
JSON, EVENTS = {"Content-Type": "application/json"}, {"Content-Type": "text/event-stream", "X-Accel-Buffering": "no"}
NOISE = bytes(range(27, 255, 7))


def listing(*tools, **members):
    result = {"resultType": "complete", "tools": list(tools), "ttlMs": 0, "cacheScope": "private", **members}
    result["_meta"] = {"io.modelcontextprotocol/serverInfo": IDENTITY}
    return json.dumps({"jsonrpc": "2.0", "id": 1, "result": result}).encode()


SOUND, FAULTY = listing(), listing({"name": "schemaless"}, access_token="packed-s3cret")


def coded(label, body, kind=JSON):
    return 200, {**kind, "Content-Encoding": label}, body


class Upstream(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.heard = self.headers, self.rfile.read(int(self.headers["Content-Length"]))
        status, headers, body = self.server.answers.pop(0)
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value.replace("ORIGIN", self.server.origin))
        self.end_headers()
        for piece in [body] if isinstance(body, bytes) else body:
            self.wfile.write(piece)

    def do_GET(self):
        self.send_response(200)
        self.end_headers()
        self.wfile.write(json.dumps(self.server.answers.pop(0)).replace("ORIGIN", self.server.origin).encode())

    def log_message(self, *_):
        pass


class Proxied(LiveCase):
    def proxy(self, *answers, path="/mcp", options=()):
        """The proxy, in front of a server that gives these answers in turn."""
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Upstream)
        self.server.answers, self.server.origin = list(answers), f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=[0.01]).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)
        return self.listen("proxy", "--url", self.server.origin + path, *options)

    def fetch(self, url, message=LIST, **headers):
        with post(url, message, **headers) as response:
            return response, response.read()

    def assert_ends(self, status, broken=(), problem=None):
        results = self.stop(status)
        self.assertEqual(self.broken(results), list(broken))
        self.assertEqual([problem in one["message"] for one in results["problems"]], [True] if problem else [])
        self.assert_check_agrees(results)
        return results


class Codings(Proxied):
    def script(self, body):
        return ["--inject", self.write("inject.lua", f"return function(message, hop) {body} end")]

    def post_coded(self, url, label, body):
        connection = http.client.HTTPConnection(urlsplit(url).netloc, timeout=60)
        self.addCleanup(connection.close)
        connection.request("POST", "/mcp", body, {**headers_for(LIST), "Content-Encoding": label})
        response = connection.getresponse()
        return response.status, response.read()

    def test_a_response_passes_as_it_is_and_is_judged_and_masked(self):
        for answer in [
            coded("gzip", gzip.compress(FAULTY)),
            coded("X-GZIP", gzip.compress(FAULTY[:9]) + gzip.compress(FAULTY[9:])),
            coded("deflate", zlib.compress(FAULTY)),
            coded("deflate, gzip", gzip.compress(zlib.compress(FAULTY))),
            coded("gzip", gzip.compress(b"data: " + FAULTY + b"\n\n"), EVENTS),
            coded("br", FAULTY),
        ]:
            with self.subTest(answer[1]):
                response, body = self.fetch(self.proxy(answer))
                self.assertEqual(response.getheader("Content-Encoding"), answer[1]["Content-Encoding"])
                self.assertEqual(body, answer[2])
                events = self.transcript(self.assert_ends(1, BAD_TOOL)["scenarios"][0])
                written = "".join(event["text"] for event in events if event["event"] == "data")
                self.assertEqual(("schemaless" in written, "s3cret" in written), (True, False))

    def test_a_stream_is_judged_before_it_ends(self):
        packer, was_judged = zlib.compressobj(wbits=31), threading.Event()
        self.addCleanup(was_judged.set)

        def pieces():
            yield packer.compress(b"data: " + FAULTY + b"\n\n") + packer.flush(zlib.Z_SYNC_FLUSH)
            was_judged.wait(60)

        with post(self.proxy(coded("gzip", pieces(), EVENTS)), LIST):
            while "FAIL  shape:server:tools" not in (line := self.process.stderr.readline()):
                self.assertTrue(line)
        self.assert_ends(1, BAD_TOOL)

    def test_a_request_passes_as_it_is_and_is_judged(self):
        body = gzip.compress(json.dumps({**LIST, "id": 1.5}).encode())
        self.post_coded(self.proxy((200, JSON, SOUND.replace(b'"id": 1', b'"id": 1.5'))), "gzip", body)
        self.assertEqual((self.server.heard[0]["Content-Encoding"], self.server.heard[1]), ("gzip", body))
        self.assert_ends(1, [("client", "jsonrpc:request:id-type")])

    def test_serve_reads_a_request_or_refuses_it(self):
        url = self.listen("serve")
        self.assertIn(b'"tools"', self.post_coded(url, "gzip", gzip.compress(json.dumps(LIST).encode()))[1])
        self.assertEqual(self.post_coded(url, "zstd", NOISE)[0], 415)
        self.assert_ends(3, problem='from the client was not judged, as its Content-Encoding "zstd"')

    def test_what_cannot_be_read_is_no_pass_and_blames_nobody(self):
        for answer in [coded("br", NOISE), coded("gzip", gzip.compress(SOUND)[:10] + b"\xff" * 9, EVENTS)]:
            url = self.proxy((200, JSON, SOUND), answer)
            self.fetch(url)
            self.assertEqual(self.fetch(url)[1], answer[2])
            self.assert_ends(3, problem=f'Content-Encoding "{answer[1]["Content-Encoding"]}" cannot be undone')
        self.post_coded(self.proxy((200, JSON, SOUND)), "br", NOISE)
        self.assert_ends(3, problem="from the client")

    def test_nor_does_what_follows_an_unread_handshake(self):
        url = self.proxy(coded("br", NOISE, {**JSON, "Mcp-Session-Id": "one"}), (202, {}, b""))
        self.fetch(url, INITIALIZE)
        self.fetch(url, INITIALIZED, **{"Mcp-Session-Id": "one"})
        self.assert_ends(3, problem='"br"')

    def test_a_script_sees_and_rewrites_both(self):
        options = self.script("hop:rewrite(values.merge(message.value, { id = 'changed' }))")
        url = self.proxy(coded("gzip", gzip.compress(SOUND)), options=options)
        _, answer = self.post_coded(url, "gzip", gzip.compress(json.dumps(LIST).encode()))
        headers, heard = self.server.heard
        self.assertEqual([json.loads(body)["id"] for body in (heard, answer)], ["changed", "changed"])
        self.assertNotIn("Content-Encoding", headers)

    def test_the_limit_is_on_the_decoded_size(self):
        url = self.proxy(coded("gzip", gzip.compress(b" " * 30000000)), options=["--set", "limit_message_bytes=100000"])
        with post(url, LIST):
            report, _ = self.process.communicate(timeout=60)
        self.assertEqual((self.process.returncode, "limit_message_bytes" in report), (3, True))

    def test_a_transcript_that_holds_the_coded_bytes(self):
        self.fetch(self.proxy(coded("gzip", gzip.compress(SOUND))))
        events = self.transcript(self.stop(0)["scenarios"][0])
        at = next(i for i, event in enumerate(events) if event["event"] == "data" and event["from"] == "server")
        del events[at]["text"]
        cases = [(gzip.compress(SOUND), 0, []), (gzip.compress(FAULTY), 1, BAD_TOOL), (NOISE, 3, [])]
        for body, status, broken in cases:
            pieces = [{**events[at], "base64": base64.b64encode(piece).decode()} for piece in (body[:1], body[1:])]
            self.write("old.jsonl", lines(*events[:at], *pieces, *events[at + 1:]))
            done = self.mcpspar("check", "--format", "json", "old.jsonl", status=status)
            self.assertEqual(self.broken(json.loads(done.stdout)), broken)


class Places(Proxied):
    def test_the_path_of_the_url_is_the_endpoint(self):
        for path in ("/oauth/mcp", "/tokens", "/.well-known/mcp"):
            self.fetch(self.proxy((200, JSON, FAULTY), path=path))
            self.assert_ends(1, BAD_TOOL)

    def test_a_redirect_within_the_origin_is_followed_through_the_proxy(self):
        for status, location, path in [(307, "ORIGIN/mcp/", "/mcp/"), (308, "register/v2", "/register/v2")]:
            url = self.proxy((status, {"Location": location}, b""), (200, JSON, FAULTY))
            self.assertEqual(self.fetch(url)[0].getheader("Location"), path)
            self.fetch(url.replace("/mcp", path))
            self.assert_ends(1, BAD_TOOL)

    def test_any_other_redirect_is_no_pass(self):
        for status, location in [(307, "https://elsewhere.test/mcp"), (302, "/mcp/")]:
            url = self.proxy((200, JSON, SOUND), (status, {"Location": location}, b""))
            self.fetch(url)
            self.assertEqual(self.fetch(url)[0].getheader("Location"), location)
            self.assert_ends(3, problem=f'HTTP {status} to "{location}"')


class SigningIn(Proxied):
    RESOURCE = {"resource": "ORIGIN/mcp", "authorization_servers": ["ORIGIN"]}
    ISSUER = {
        "issuer": "ORIGIN",
        "authorization_endpoint": "ORIGIN/authorize",
        "authorization_response_iss_parameter_supported": True,
    }

    def get(self, target, **query):
        """The document, or the fields of the redirect."""
        connection = http.client.HTTPConnection(self.here)
        self.addCleanup(connection.close)
        connection.request("GET", f"{target}?{urlencode(query)}")
        response = connection.getresponse()
        location = response.getheader("Location")
        return dict(parse_qsl(urlsplit(location).query)) if location else json.load(response)

    def discover(self, *documents):
        self.here = urlsplit(self.proxy(*documents)).netloc
        return self.get("/.well-known/oauth-protected-resource/mcp")

    def test_metadata_that_is_wrong_stays_wrong(self):
        foreign = {**self.RESOURCE, "resource": "ORIGIN/other"}
        described = self.discover(foreign, self.RESOURCE, {**self.ISSUER, "issuer": "ORIGIN/other"})
        self.assertEqual(described["resource"], self.server.origin + "/other")
        self.assertEqual(self.get("/.well-known/oauth-protected-resource")["resource"], f"http://{self.here}/mcp")
        issuer = self.get("/.well-known/oauth-authorization-server/oauth/mcpspar/1")["issuer"]
        self.assertEqual(issuer, self.server.origin + "/other")

    def test_only_the_real_issuers_name_is_swapped(self):
        (own,) = self.discover(self.RESOURCE, self.ISSUER)["authorization_servers"]
        self.get("/oauth/mcpspar/1/authorize", state="s", redirect_uri="http://127.0.0.1:9/back")
        for said, passed_on in [(self.server.origin, own), ("https://other.example", "https://other.example")]:
            self.assertEqual(self.get("/oauth/mcpspar/1/callback", state="s", code="c", iss=said)["iss"], passed_on)

    def test_the_issuer_gets_to_see_a_redirect_uri_that_the_proxy_cannot_vouch_for(self):
        self.discover(self.RESOURCE, self.ISSUER)
        asked = {"state": "s", "redirect_uri": "https://other.example/back", "resource": f"http://{self.here}/mcp"}
        sent = self.get("/oauth/mcpspar/1/authorize", **asked)
        self.assertEqual(sent, {**asked, "resource": self.server.origin + "/mcp"})


class Unserved(Proxied):
    CHALLENGE = (401, {"WWW-Authenticate": 'Bearer resource_metadata="ORIGIN/.well-known/resource"'}, b"")

    def test_a_challenge_that_is_never_met(self):
        url = self.proxy(self.CHALLENGE, (200, JSON, SOUND))
        self.fetch(url, request("tools/call", name="guarded"))
        self.fetch(url)
        self.assert_ends(3, problem="--header 'Authorization: Bearer ...'")

    def test_a_challenge_that_is_met(self):
        url = self.proxy(self.CHALLENGE, (200, JSON, SOUND))
        self.fetch(url)
        self.fetch(url, Authorization="Bearer 0123456789")
        self.assert_ends(0)

    def test_a_server_that_only_refuses(self):
        self.fetch(self.proxy((429, {}, b"")))
        self.assert_ends(3, problem="its last answer was HTTP 429")

    def test_a_server_that_is_not_there(self):
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            self.fetch(self.listen("proxy", "--url", f"http://127.0.0.1:{closed.getsockname()[1]}/mcp"))
        self.assert_ends(3, problem="the server could not be reached")

    def test_a_result_of_no_known_era(self):
        self.assertEqual(ask(self.proxy((200, JSON, b'{"jsonrpc":"2.0","id":1,"result":{}}')), LIST)[0], 200)
        self.assert_ends(3, problem="no sign of speaking that revision")

    def test_a_server_that_dies_once_its_input_has_ended(self):
        for ending, status in [(0, 0), (7, 3)]:
            server = [sys.executable, "-c", f"import sys; sys.stdin.read(); sys.exit({ending})"]
            self.through(["proxy", "--", *server], lines(LIST), status)
            self.assertEqual("exited with status 7 after its input had ended" in self.shown, status == 3)
            self.assert_check_agrees(self.results())
