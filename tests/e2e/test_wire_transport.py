"""Faults of the envelope, HTTP, sessions and authorization that `check` has to find in a recording."""

import json
from urllib.parse import urlencode

from tests.e2e.wire import ORIGIN, PREFIX, ask, entry, exchange, give, handshake, message, old, recording, refuse
from tests.e2e.wire_faults import CALL, WireFaults, called, counted, listed, over_http
from tests.live import MODERN


def bent(answer, status, meta=None, **headers):
    return [*over_http(called()), exchange(ask(3, "tools/call", meta=meta, **CALL), answer, status, headers)]


def in_session(*later):
    greeting, answer, initialized = handshake()
    opening = exchange(greeting, answer, answer_headers={"Mcp-Session-Id": "s"})
    return [opening, exchange(initialized, headers={"Mcp-Session-Id": "s"}), pinged(1, 200), *later]


def pinged(number, status, **headers):
    answer = message(number, result={}) if status == 200 else refuse(number, -32600)
    return exchange(message(number, method="ping"), answer, status, {"Mcp-Session-Id": "s", **headers})


def in_session_by(verb, status):
    headers = {"Mcp-Session-Id": "s", "MCP-Protocol-Version": "2025-11-25", "Accept": "text/event-stream"}
    return entry(verb, ORIGIN + "/mcp", headers, status=status)


def signed_in(issuer=ORIGIN, **changes):
    endpoints = {"issuer": issuer, "authorization_endpoint": issuer + "/authorize"}
    query = {"response_type": "code", "client_id": "c", "state": "s", "resource": ORIGIN + "/mcp"}
    query |= {"code_challenge": "x" * 43, "code_challenge_method": "S256", **changes}
    greeting, answer, _ = handshake()
    return [
        exchange(greeting, status=401, answer_headers={"WWW-Authenticate": "Bearer"}),
        entry("GET", ORIGIN + "/.well-known/oauth-protected-resource", answer={"authorization_servers": [ORIGIN]}),
        entry("GET", issuer + "/.well-known/oauth-authorization-server", answer=endpoints),
        entry("GET", f"{issuer}/authorize?{urlencode(query)}", status=302),
        exchange(greeting, answer, headers={"Authorization": "Bearer abcdefgh"}),
    ]


SERVER_FAULTS = [
    (
        "http:headers:routing-mismatch-32020",
        lambda answer: bent(*answer, **{"Mcp-Name": "other"}),
        (give(3, **counted()), 200),
        (refuse(3, -32020), 400),
    ),
    (
        "http:headers:routing-mismatch-32020",
        lambda status: bent(refuse(3, -32020), status, **{"Mcp-Method": None}),
        200,
        400,
    ),
    (
        "http:headers:version-mismatch-32020",
        lambda code: bent(refuse(3, code), 400, **{"MCP-Protocol-Version": "2025-11-25"}),
        -32600,
        -32020,
    ),
    (
        "lifecycle:envelope:missing-refused",
        lambda code: bent(refuse(3, code), 400, {PREFIX + "clientCapabilities": None}),
        -32600,
        -32602,
    ),
    (
        "lifecycle:version:unsupported-32022",
        lambda answer: [
            *called(),
            ask(3, "tools/call", meta={PREFIX + "protocolVersion": "2099-01-01"}, **CALL),
            answer,
        ],
        refuse(3, -32602),
        refuse(3, -32022, data={"supported": [MODERN], "requested": "2099-01-01"}),
    ),
    (
        "http:method:unknown-404",
        lambda status: [*over_http(listed()), exchange(ask(2, "a/b"), refuse(2, -32601), status)],
        200,
        404,
    ),
    ("session:ended:404", lambda status: in_session(in_session_by("DELETE", 200), pinged(2, status)), 400, 404),
    (
        "session:version-header:invalid-400",
        lambda status: in_session(pinged(2, status, **{"MCP-Protocol-Version": "1"})),
        200,
        400,
    ),
    ("stream:get:stream-or-405", lambda status: in_session(in_session_by("GET", status)), 400, 405),
    (
        "auth:status:invalid-token-401",
        lambda status: [
            *over_http(called()),
            exchange(
                ask(3, "tools/list"),
                None,
                status,
                {"Authorization": "Bearer abcdefgh"},
                {"WWW-Authenticate": 'Bearer error="invalid_token"'},
            ),
        ],
        403,
        401,
    ),
]


CLIENT_FAULTS = [
    (
        "lifecycle:handshake:sends-initialized",
        lambda count: [
            *handshake(tools={})[:count],
            *old(1, "tools/list", {"tools": []}),
            *old(2, "tools/list", {"tools": []}),
        ],
        2,
        3,
    ),
    ("session:ended:initializes-anew", lambda count: in_session(*(pinged(2 + n, 404) for n in range(count))), 4, 2),
    ("auth:pkce:s256", lambda method: signed_in(code_challenge_method=method), "plain", "S256"),
    ("auth:resource:sent", lambda issuer: signed_in(issuer, resource=""), ORIGIN, "http://127.0.0.1:8"),
]


class Transport(WireFaults):
    def test_faults_of_a_server(self):
        self.assert_found(SERVER_FAULTS, "server")

    def test_faults_of_a_client(self):
        self.assert_found(CLIENT_FAULTS, "client")

    def test_a_refusal_passes_only_beside_a_control(self):
        refused = exchange(ask(3, "tools/call", **CALL), refuse(3, -32020), 400, {"Mcp-Name": "other"})
        control = over_http(called())
        for items, verdict in [([*control[:2], refused], "not-exercised"), ([refused, *control], "pass")]:
            checked = self.mcpspar("check", "--format", "json", self.write("recording", recording(items)), status=1)
            rows = json.loads(checked.stdout)["requirements"]
            found = [row["verdict"] for row in rows if row["id"] == "http:headers:routing-mismatch-32020"]
            self.assertEqual(found, [verdict])
