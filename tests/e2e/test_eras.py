"""The older revisions: how detection finds them, and HTTP+SSE and batches in proxy and check."""

import json

from tests.live import INITIALIZE, INITIALIZED, Driver, LiveCase, lines
from tests.support import MCPSPAR, reference, subject

OLD_SERVER = subject("old_server")
PING = ["--scenario", "server/ping"]


def message(number, method=None, **members):
    return {"jsonrpc": "2.0", "id": number, **({"method": method} if method else {}), **members}


def agreement(revision):
    info = {"name": "s", "version": "1"}
    return message(0, result={"protocolVersion": revision, "capabilities": {}, "serverInfo": info})


class Detection(LiveCase):
    def over_sse(self, endpoint, status):
        server = self.start([*OLD_SERVER, "sse", endpoint])
        url = f"http://127.0.0.1:{server.stdout.readline().strip()}/events/stream"
        return server, self.mcpspar("server", "--out", "out", *PING, "--url", url, status=status)

    def test_counter_offers_and_refusals_leave_the_revisions_that_are_spoken(self):
        for manner in ("counter-offer", "refuse"):
            with self.subTest(manner):
                results = self.judge("server", *PING, "--", *OLD_SERVER, manner, "2025-06-18", "2024-11-05", status=0)
                self.assertEqual(results["subject"]["revisions"], ["2025-06-18", "2024-11-05"])
                passed = {key[2] for key in self.judged(results) if key[1] == "jsonrpc:message:well-formed"}
                self.assertEqual(passed, {"2025-06-18", "2024-11-05"})

    def test_a_url_that_speaks_only_http_sse_is_judged_over_it(self):
        self.over_sse("../inbox?for=1", 0)
        self.assertEqual(self.results()["subject"]["revisions"], ["2024-11-05"])
        self.assertEqual(self.judged(self.results())["server", "http-sse:messages:on-stream", "2024-11-05"], "pass")

    def test_an_endpoint_on_another_origin_is_not_followed(self):
        other = self.start([*OLD_SERVER, "sse", "/inbox"])
        endpoint = f"http://127.0.0.1:{other.stdout.readline().strip()}/inbox"
        server, done = self.over_sse(endpoint, 3)
        self.assertIn(f'was not followed: "{endpoint}"', done.stdout + done.stderr)
        for process in (server, other):
            process.terminate()
            self.assertNotIn("/inbox", process.stdout.read())


class Unscripted(LiveCase):
    def check(self, text, status):
        self.write("recording", text)
        return json.loads(self.mcpspar("check", "--format", "json", "recording", status=status).stdout)

    def test_the_proxy_judges_http_sse_at_the_revision_agreed(self):
        server = self.start([MCPSPAR, "serve", "client/http-sse/endpoint/path"])
        url = self.listen("proxy", "--url", server.stdout.readline().strip())
        driver = Driver(self.start(reference("client")))
        driver.call("connect", url=url, mode="legacy", transport="sse")
        self.assertIn("tools", driver.call("request", method="tools/list", params={})["result"])
        driver.call("close")
        results = self.stop(0)
        self.assertEqual(self.judged(results)["server", "jsonrpc:request:answered", "2024-11-05"], "pass")
        self.assertEqual(self.broken(results), [])
        self.assert_check_agrees(results)

    def archive(self, pong):
        def entry(verb, path, posted=None, **response):
            body = {"postData": {"text": json.dumps(posted)}} if posted else {}
            return {"request": {"method": verb, "url": "https://a.test" + path, **body}, "response": response}

        said = [agreement("2025-11-25"), message("s1", "ping"), message(1, result=pong)]
        text = "event: endpoint\ndata: /in?s=1\n\n" + "".join(f"data: {json.dumps(each)}\n\n" for each in said)
        headers = [{"name": "Content-Type", "value": "text/event-stream"}]
        posts = [INITIALIZE, INITIALIZED, message(1, "ping"), message("s1", result={})]
        entries = [entry("GET", "/sse", status=200, headers=headers, content={"text": text})]
        entries += [entry("POST", "/in?s=1", each, status=202, content={"text": "Accepted"}) for each in posts]
        return json.dumps({"log": {"entries": entries}})

    def test_an_archived_stream_is_dealt_out_between_its_posts(self):
        judged = self.judged(self.check(self.archive({}), 0))
        for role in ("client", "server"):
            self.assertEqual(judged[role, "ping:request:empty-result", "2025-11-25"], "pass")
        self.assertEqual(set(judged.values()), {"pass"})
        self.assertIn(("server", "ping:request:empty-result"), self.broken(self.check(self.archive({"pong": 1}), 1)))

    def test_a_batch_is_its_members_at_one_revision_and_malformed_at_the_next(self):
        def recording(revision):
            hello = {**INITIALIZE, "params": {**INITIALIZE["params"], "protocolVersion": revision}}
            batch = [message(1, "ping"), message(2, "ping")]
            answers = [message(2, result={}), message(1, result={"pong": 1})]
            return lines(hello, agreement(revision), INITIALIZED, batch, answers)

        broken = self.broken(self.check(recording("2025-03-26"), 1))
        self.assertEqual(broken, [("server", "ping:request:empty-result")])
        self.assertIn(("client", "jsonrpc:message:well-formed"), self.broken(self.check(recording("2025-06-18"), 1)))
