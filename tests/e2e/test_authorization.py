"""Protected servers, where mcpspar may go, and what it writes of credentials."""

import base64
import json
import re
import shlex
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support import MCPSPAR, URL, Case, blocks, over_http, reference, verdicts

TOKEN = "the-users-own-token"
WELL_KNOWN = "/.well-known/oauth-protected-resource/mcp"
METADATA = ["--scenario", "server/auth/metadata", "--revision", "2026-07-28", "--requirement", "auth:*"]
PROTECTED = ["--url", URL, "--start", f"exec {shlex.join(reference('server'))} {{port}} {{issuer}}", "--issuer", "0"]
LOOK = {"name": "look", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}}


class Site(BaseHTTPRequestHandler):
    """Serves its listener's pages, and at /mcp an empty server for those who have TOKEN."""

    def answer(self, status, headers, document=None):
        self.server.seen.append((self.path, str(self.headers)))
        body = b"" if document is None else json.dumps(document).encode()
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        self.answer(*self.server.pages.get(self.path, (404, {})))

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.headers["Authorization"] != f"Bearer {TOKEN}" and request["method"] not in self.server.public:
            return self.answer(401, {"WWW-Authenticate": self.server.challenge})
        reply = {"error": {"code": -32601, "message": "No such method"}}
        if request["method"] == "server/discover":
            reply = {"result": {"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}}}
        elif request["method"] == "tools/list":
            reply = {"result": {"tools": [LOOK]}}
        return self.answer(200, {}, {"jsonrpc": "2.0", "id": request["id"], **reply})

    def log_message(self, *_):
        pass


class SiteCase(Case):
    def listen(self):
        site = ThreadingHTTPServer(("127.0.0.1", 0), Site)
        site.origin, site.pages, site.seen, site.public = f"http://127.0.0.1:{site.server_port}", {}, [], []
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        self.addCleanup(site.server_close)
        self.addCleanup(site.shutdown)
        return site

    def setUp(self):
        super().setUp()
        self.home, self.other = self.listen(), self.listen()
        self.url = ["--url", self.home.origin + "/mcp"]
        self.document = (200, {}, {"resource": self.url[1], "authorization_servers": [self.other.origin]})
        self.point_to(self.home.origin + WELL_KNOWN)

    def point_to(self, address):
        self.home.challenge = f'Bearer resource_metadata="{address}", scope="mcp"'

    def row(self, results, name, revision="2026-07-28"):
        return next(row for row in results["requirements"] if (row["id"], row["revision"]) == (name, revision))


class WithoutCredentials(SiteCase):
    def test_only_authorization_is_judged_and_the_run_does_not_pass(self):
        self.home.pages[WELL_KNOWN] = self.document
        results = self.judge("server", *self.url, status=3)
        self.assertIn("--header", self.last.stdout + self.last.stderr)
        passed = {row["id"] for row in results["requirements"] if row["verdict"] == "pass"}
        self.assertLessEqual({"auth:challenge:on-refusal", "auth:metadata:well-formed"}, passed)
        self.assertEqual([name for name in passed if not name.startswith("auth:")], [])
        for name, advice in [
            ("jsonrpc:request:answered", "--header"),
            ("http:method:unknown-404", "--header"),
            ("auth:validation:lifetime", "--issuer"),
        ]:
            self.assertEqual(self.row(results, name)["verdict"], "not-exercised")
            self.assertIn(advice, self.row(results, name)["reason"])
        self.assertIn("--revision", self.row(results, "auth:metadata:at-base-url", "2025-03-26")["reason"])
        self.assertEqual(self.other.seen, [])
        self.judge("server", *self.url, "--scenario", "server/auth", status=0)

    def test_a_server_that_guards_only_its_tools_is_protected(self):
        self.home.public = ["server/discover"]
        self.home.pages[WELL_KNOWN] = self.document
        results = self.judge("server", *self.url, *METADATA, status=0)
        self.assertEqual(verdicts(results)["auth:metadata:well-formed"], "pass")

    def test_a_server_that_guards_only_calls_is_known_by_its_metadata(self):
        self.home.public = ["server/discover", "tools/list", "initialize"]
        self.home.pages[WELL_KNOWN] = self.document
        chosen = [*self.url, *METADATA, "--scenario", "server/auth/made-up-token"]
        results = self.judge("server", *chosen, status=3)
        self.assertEqual(verdicts(results)["auth:metadata:well-formed"], "pass")
        self.assertIn("--call", self.row(results, "auth:validation:refuses-made-up")["reason"])
        results = self.judge("server", *chosen, "--call", "look", status=0)
        self.assertEqual(verdicts(results)["auth:validation:refuses-made-up"], "pass")

    def test_missing_metadata_fails(self):
        results = self.judge("server", *self.url, status=1)
        self.assertEqual(verdicts(results)["auth:metadata:discoverable"], "fail")

    def test_a_scheme_of_its_own_only_warns(self):
        self.home.challenge = 'Basic realm="mcp"'
        found = verdicts(self.judge("server", *self.url, "--scenario", "server/auth", status=0))
        self.assertEqual(found["auth:framework:followed"], "warn")
        self.assertEqual(found["auth:metadata:discoverable"], "not-applicable")

    def test_an_unprotected_server_is_not_applicable(self):
        chosen = ["--scenario", "server/auth", "--scenario", "server/lifecycle/discover"]
        results = self.judge("server", *over_http(reference("server")), *chosen, status=3)
        self.assertEqual({v for name, v in verdicts(results).items() if name.startswith("auth:")}, {"not-applicable"})

    def test_refused_credentials_are_not_taken_for_none(self):
        self.judge("server", *self.url, "--header", "Authorization: Bearer stale-token", status=3)
        self.assertIn("refuses the credentials of --header", self.last.stdout + self.last.stderr)


class Origins(SiteCase):
    def look(self, *arguments, status):
        headers = ["--header", f"Authorization: Bearer {TOKEN}", "--header", "X-Key: the-users-key"]
        results = self.judge("server", *self.url, *headers, *METADATA, *arguments, status=status)
        self.assertNotRegex(self.written(), "the-users-")
        return results

    def test_another_origin_is_recorded_and_not_fetched(self):
        self.other.pages["/document"] = self.document
        self.point_to(self.other.origin + "/document")
        results = self.look(status=3)
        row = self.row(results, "auth:metadata:discoverable")
        self.assertEqual(row["verdict"], "not-exercised")
        self.assertIn(f"--allow-origin {self.other.origin}", row["reason"])
        notes = [event["message"] for event in self.transcript(results["scenarios"][0]) if event["event"] == "note"]
        self.assertIn(self.other.origin + "/document", notes[0])
        self.assertEqual(self.other.seen, [])

    def test_no_redirect_and_no_trick_of_spelling_leads_there(self):
        self.home.pages[WELL_KNOWN] = (302, {"Location": self.other.origin + "/document"})
        self.look(status=3)
        here, there = (site.origin.removeprefix("http://") for site in (self.home, self.other))
        for start in [f"http://{here}@", f"http://{here}\\\\@", "//"]:
            self.point_to(f"{start}{there}/document")
            self.look(status=1)
        self.assertEqual(self.other.seen, [])

    def test_a_redirect_within_the_origin_is_followed(self):
        self.home.pages = {WELL_KNOWN: (307, {"Location": "/document"}), "/document": self.document}
        self.assertEqual(verdicts(self.look(status=0))["auth:metadata:well-formed"], "pass")

    def test_an_allowed_origin_gets_none_of_the_users_headers(self):
        self.other.pages["/document"] = self.document
        self.home.pages[WELL_KNOWN] = (302, {"Location": self.other.origin + "/document"})
        for address in [self.home.origin + WELL_KNOWN, self.other.origin + "/document"]:
            self.point_to(address)
            results = self.look("--allow-origin", self.other.origin, status=0)
            self.assertEqual(verdicts(results)["auth:metadata:discoverable"], "pass")
            self.assertIn(f"--allow-origin {self.other.origin}", results["scenarios"][0]["rerun"])
        self.assertEqual({path for path, _ in self.other.seen}, {"/document"})
        self.assertNotRegex(str(self.other.seen), "(?i)the-users-|authorization|x-key")

    def test_the_project_file_allows_origins(self):
        self.other.pages["/document"] = self.document
        self.point_to(self.other.origin + "/document")
        subject = {"role": "server", "url": self.url[1], "allow-origin": [self.other.origin]}
        self.write("mcpspar.yml", json.dumps({"subjects": {"api": subject}}))
        self.assertEqual(verdicts(self.judge("run", *METADATA, status=0))["auth:metadata:discoverable"], "pass")


class Issuer(Case):
    def test_its_token_opens_the_other_scenarios(self):
        chosen = ["--scenario", "server/lifecycle/discover", "--scenario", "server/auth/invalid-token"]
        results = self.judge("server", *PROTECTED, *chosen, "--revision", "2026-07-28", "-j", "2", status=0)
        self.assertEqual([run["verdict"] for run in results["scenarios"]], ["pass", "pass"])
        self.assertIn("--issuer 0", results["scenarios"][0]["rerun"])

    def test_its_key_and_claims_can_be_chosen(self):
        key = subprocess.check_output(["openssl", "ecparam", "-name", "prime256v1", "-genkey", "-noout"], text=True)
        chosen = ["--issuer-key", self.write("key.pem", key), "--issuer-claims", '{"role": "tester"}']
        results = self.judge("server", *PROTECTED, *chosen, *METADATA, "--keep-secrets", status=0)
        token = re.search(r"Bearer ([\w-]+)\.([\w-]+)\.", json.dumps(self.transcript(results["scenarios"][0])))
        header, claims = (json.loads(base64.urlsafe_b64decode(part + "==")) for part in token.groups())
        self.assertEqual((header["alg"], claims["role"], claims["scope"]), ("ES256", "tester", "mcp"))

    def test_a_token_that_the_server_refuses_ends_the_run(self):
        self.judge("server", *PROTECTED, "--issuer-claims", '{"aud": "elsewhere"}', status=3)
        self.assertIn("refuses the token that was made for it", self.last.stdout + self.last.stderr)

    def test_a_file_that_is_no_key_is_named(self):
        self.judge("server", *PROTECTED, "--issuer-key", self.write("key.pem", "text"), status=3)
        self.assertIn("key.pem holds no unencrypted RSA or P-256", self.last.stdout + self.last.stderr)

    def test_wrong_usage(self):
        url = ["--url", "http://127.0.0.1:1/mcp"]
        for arguments, cause in [
            ([*url, "--issuer", "0"], "{issuer}"),
            ([*url, "--issuer", "http://127.0.0.1:1"], "a port"),
            ([*url, "--issuer-key", "key.pem"], "need --issuer"),
            ([*url, "--issuer", "1", "--issuer-claims", "[]"], "a JSON object"),
            ([*url, "--issuer", "1", "--header", "Authorization: Bearer x"], "makes the Authorization header"),
            ([*url, "--allow-origin", "http://127.0.0.1:1/path"], "an origin with no path"),
            (["--issuer", "1", "--", MCPSPAR], "go with --url"),
        ]:
            self.assertIn(cause, self.mcpspar("server", *arguments, status=2).stderr)


class Transcripts(Case):
    def assert_same_when_checked(self, role, *arguments, secret):
        live = self.judge(role, *arguments, "-v", status=1)
        self.assertNotRegex(self.written(), secret)
        again = json.loads(self.mcpspar("check", "--format", "json", "out", status=1).stdout)
        live, again = (
            {(row["id"], row["revision"], row["verdict"]) for row in results["requirements"] if "met" in row}
            for results in (live, again)
        )
        self.assertEqual(live, again)

    def test_of_a_client(self):
        names = ["token-endpoint", "refresh", "client-key", "enterprise"]
        chosen = [f"--scenario=client/auth/{name}" for name in names]
        subject = reference("client", "repeats the token as access_token")
        secret = r"(access|refresh|secret|code)-[\w-]{43}|PRIVATE KEY|mcpspar-secret|eyJ[\w-]+\.eyJ|code_verifier=\w"
        self.assert_same_when_checked("client", *chosen, "--", *subject, secret=secret)

    def test_of_a_server(self):
        start = f"exec {shlex.join(reference('server', 'takes a token from the query'))} {{port}} {{issuer}}"
        chosen = ["--scenario", "server/auth/invalid-token", "--revision", "2025-11-25"]
        self.assert_same_when_checked("server", *PROTECTED, "--start", start, *chosen, secret=r"eyJ[\w-]+\.eyJ|PRIVATE")


class Page(Case):
    def test_its_scenario_passes(self):
        (example,) = blocks("docs/authorization.md", "lua")
        chosen = ["--scenario", self.write("example.lua", example)]
        results = self.judge("client", *chosen, "--", *reference("client"), status=0)
        self.assertEqual([run["verdict"] for run in results["scenarios"]], ["pass"])
