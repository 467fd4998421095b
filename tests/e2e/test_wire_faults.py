"""Faults that `check` has to find in a recording, with no scenario, each beside its correct twin."""

import json
from urllib.parse import urlencode

from tests.e2e.wire import (
    HINTS,
    ORIGIN,
    PREFIX,
    TASKS,
    ask,
    discovery,
    entry,
    exchange,
    give,
    handshake,
    message,
    old,
    recording,
    refuse,
    tell,
)
from tests.live import MODERN
from tests.support import Case

NUMBER = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}
TOOL = {"name": "count", "inputSchema": NUMBER, "outputSchema": NUMBER}
CALL = {"name": "count", "arguments": {"n": 1}}
FORM = {"method": "elicitation/create", "params": {"message": "How many?", "requestedSchema": NUMBER}}
ACCEPT = {"action": "accept", "content": {"n": 1}}
ELICITS = {"elicitation": {}}
TIMES = {"createdAt": "2026-01-01T00:00:00Z", "lastUpdatedAt": "2026-01-01T00:00:00Z"}
OLD_TASKS = {"cancel": {}, "requests": {"tools": {"call": {}}}}
TAG = PREFIX + "subscriptionId"
RELATED = {"_meta": {PREFIX + "related-task": {"taskId": "t"}}}


def counted(n=1, *more):
    return {"content": [{"type": "text", "text": json.dumps({"n": n})}, *more], "structuredContent": {"n": n}}


def image(data):
    return {"type": "image", "mimeType": "image/png", "data": data}


def listed(**capabilities):
    opening = discovery(tools={}, **capabilities)
    return [*opening, ask(1, "tools/list"), give(1, tools=[TOOL], **HINTS)]


def called(**capabilities):
    return [*listed(**capabilities), ask(2, "tools/call", **CALL), give(2, **counted())]


def over_http(messages):
    return [exchange(request, answer) for request, answer in zip(messages[::2], messages[1::2])]


def prompted(block):
    messages = [{"role": "user", "content": {"type": "text", "text": "a"}}, {"role": "user", "content": block}]
    return [*discovery(prompts={}), ask(1, "prompts/get", name="p"), give(1, messages=messages)]


def retried(number=3, **retry):
    asking = give(2, resultType="input_required", inputRequests={"k": FORM}, requestState="a+b")
    params = {**CALL, "requestState": "a+b", "inputResponses": {"k": ACCEPT}, **retry}
    again = ask(number, "tools/call", ELICITS, **{key: value for key, value in params.items() if value})
    return [*listed(), ask(2, "tools/call", ELICITS, **CALL), asking, again, give(number, **counted())]


def tasked(declares=None, **state):
    task = {"taskId": "t", "status": "working", "ttlMs": None, **TIMES}
    both = {**TASKS, **(declares or {})}
    made = [ask(2, "tools/call", both, **CALL), give(2, resultType="task", **task)]
    return [*listed(**TASKS), *made, ask(3, "tasks/get", both, taskId="t"), give(3, **{**task, **state})]


def updated(*keys):
    waiting = tasked(ELICITS, status="input_required", inputRequests={"k": FORM, "l": FORM})
    for number, key in enumerate(keys, 4):
        waiting += [ask(number, "tasks/update", TASKS, taskId="t", inputResponses={key: ACCEPT}), give(number)]
    return waiting


def old_task(status):
    return {"taskId": "t", "status": status, "ttl": None, **TIMES}


def old_tasked():
    tool = {**TOOL, "execution": {"taskSupport": "optional"}}
    made = old(2, "tools/call", {"task": old_task("working")}, **CALL, task={})
    return [*handshake(tools={}, tasks=OLD_TASKS), *old(1, "tools/list", {"tools": [tool]}), *made]


def sampled(block):
    messages = [{"role": "user", "content": block}]
    answer = {"role": "assistant", "model": "m", "content": {"type": "text", "text": "a"}}
    return [*handshake({"sampling": {}}), *old("s", "sampling/createMessage", answer, messages=messages, maxTokens=1)]


def paged(cursor):
    first = give(1, tools=[TOOL], nextCursor="a+b==", **HINTS)
    return [
        *discovery(tools={}),
        ask(1, "tools/list"),
        first,
        ask(2, "tools/list", cursor=cursor),
        give(2, tools=[], **HINTS),
    ]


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


def unsubscribed(*later):
    opening = handshake(resources={"subscribe": True})
    ended = [*old(1, "resources/subscribe", {}, uri="a:b"), *old(2, "resources/unsubscribe", {}, uri="a:b")]
    return [*opening, *ended, *later, tell("resources/updated", uri="a:b")]


def logged(level):
    call = ask(2, "tools/call", meta={PREFIX + "logLevel": "warning"}, **CALL)
    return [*listed(logging={}), call, tell("message", level=level, data=1), give(2, **counted())]


def prompt_without_argument(answer):
    prompt = {"name": "p", "arguments": [{"name": "a", "required": True}]}
    opening = [*discovery(prompts={}), ask(1, "prompts/list"), give(1, prompts=[prompt], **HINTS)]
    control = [ask(2, "prompts/get", name="p", arguments={"a": "1"}), give(2, messages=[])]
    return [*opening, *control, ask(3, "prompts/get", name="p"), answer]


def listening():
    return [
        *discovery(tools={"listChanged": True}),
        ask(1, "subscriptions/listen", notifications={"toolsListChanged": True}),
    ]


def acknowledged(tag):
    return tell("subscriptions/acknowledged", notifications={"toolsListChanged": True}, _meta={TAG: tag})


def changed_after_abort(round_trips):
    later = [m for n in range(2, 2 + round_trips) for m in (ask(n, "tools/list"), give(n, tools=[], **HINTS))]
    change = tell("tools/list_changed", _meta={TAG: 1})
    return [*listening(), acknowledged(1), tell("cancelled", requestId=1), *later, change]


def polled_again(**state):
    again = give(4, taskId="t", ttlMs=None, **TIMES, **state)
    return [*tasked(status="completed", result=counted()), ask(4, "tasks/get", TASKS, taskId="t"), again]


def read_unlisted(code):
    lists = [
        *old(1, "resources/list", {"resources": []}),
        *old(2, "resources/templates/list", {"resourceTemplates": []}),
    ]
    return [*handshake(resources={}), *lists, *old(3, "resources/read", uri="a:b"), refuse(3, code)]


def listed_twice(*orders):
    pages = [[{**TOOL, "name": name} for name in order] for order in orders]
    return [
        *discovery(tools={}),
        ask(1, "tools/list"),
        give(1, tools=pages[0], **HINTS),
        ask(2, "tools/list"),
        give(2, tools=pages[1], **HINTS),
    ]


# Each is the requirement, what to make a conversation of, the wrong value, and a right one.
SERVER_FAULTS = [
    (
        "tools:result:fits-output-schema",
        lambda n: over_http([*listed(), ask(2, "tools/call", **CALL), give(2, **counted(n))]),
        "1",
        1,
    ),
    (
        "tools:result:fits-output-schema",
        lambda n: over_http(
            [
                *handshake(tools={})[:2],
                *old(1, "tools/list", {"tools": [TOOL]}),
                *old(2, "tools/call", counted(n), **CALL),
            ]
        ),
        "1",
        1,
    ),
    ("tools:result:fits-output-schema", lambda n: tasked(status="completed", result=counted(n)), "1", 1),
    (
        "tools:result:fits-output-schema",
        lambda n: [*old_tasked(), *old(3, "tasks/result", {**counted(n), **RELATED}, taskId="t")],
        "1",
        1,
    ),
    (
        "tools:content:well-encoded",
        lambda data: tasked(status="completed", result=counted(1, image(data))),
        "A-_A",
        "AAAA",
    ),
    (
        "shape:server:tools",
        lambda kind: tasked(status="completed", result=counted(1, {"type": kind, "text": ""})),
        "Text",
        "text",
    ),
    ("shape:server:input", lambda data: sampled(image(data)), "AAA", "AAAA"),
    ("shape:server:prompts", lambda uri: prompted({"type": "resource_link", "name": "a", "uri": uri}), "a b", "a:b"),
    (
        "icons:definition:well-formed",
        lambda src: prompted({"type": "resource_link", "name": "a", "uri": "a:b", "icons": [{"src": src}]}),
        "a.png",
        "https://a.example/a.png",
    ),
    ("meta:key:well-formed", lambda key: sampled({"type": "text", "text": "", "_meta": {key: 1}}), "a//b", "a.b/c"),
    (
        "resources:annotations:iso-timestamp",
        lambda time: sampled({"type": "text", "text": "", "annotations": {"lastModified": time}}),
        "yesterday",
        "2026-01-01",
    ),
    (
        "mrtr:result:declared-inputs-only",
        lambda declares: tasked(declares, status="input_required", inputRequests={"k": {"method": "roots/list"}}),
        {},
        {"roots": {}},
    ),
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
    (
        "tools:call:validates-arguments",
        lambda more: [*called(), ask(3, "tools/call", name="count", arguments={}), give(3, **counted(), **more)],
        {},
        {"isError": True},
    ),
    (
        "tools:call:unknown-is-protocol-error",
        lambda answer: [*called(), ask(3, "tools/call", name="absent"), answer],
        give(3, content=[{"type": "text", "text": "No tool absent"}], isError=True),
        refuse(3, -32602),
    ),
    ("prompts:get:standard-errors", lambda code: prompt_without_argument(refuse(3, code)), -32603, -32602),
    ("logging:level:filters", logged, "notice", "error"),
    (
        "logging:level:unknown-32602",
        lambda code: [
            *handshake(logging={}),
            *old(1, "logging/setLevel", {}, level="info"),
            *old(2, "logging/setLevel", level="warn"),
            refuse(2, code),
        ],
        -32603,
        -32602,
    ),
    ("tools:list:stable-order", lambda names: listed_twice("ab", names), "ba", "ab"),
    ("subscriptions:listen:server:acknowledges-first", lambda tag: [*listening(), acknowledged(tag)], "1", 1),
    (
        "subscriptions:listen:server:tags-notifications",
        lambda opening: [*opening, tell("tools/list_changed")],
        listed(),
        discovery(tools={}),
    ),
    ("subscriptions:listen:server:silent-after-abort", changed_after_abort, 2, 1),
    ("tasks:outcome:result-kept", lambda n: polled_again(status="completed", result=counted(n)), 2, 1),
    ("pagination:cursor:stable", lambda code: [*paged("a+b==")[:-1], refuse(2, code)], -32602, -32603),
    (
        "mrtr:responses:asks-again",
        lambda key: [*retried(inputResponses={key: ACCEPT})[:-1], refuse(3, -32602)],
        "K",
        "k",
    ),
    ("resources:read:missing-32002", read_unlisted, -32602, -32002),
    ("tools:list:served", lambda code: [*handshake(tools={}), *old(1, "tools/list"), refuse(1, code)], -32601, -32603),
    ("session:ended:404", lambda status: in_session(in_session_by("DELETE", 200), pinged(2, status)), 400, 404),
    (
        "session:version-header:invalid-400",
        lambda status: in_session(pinged(2, status, **{"MCP-Protocol-Version": "1"})),
        200,
        400,
    ),
    ("stream:get:stream-or-405", lambda status: in_session(in_session_by("GET", status)), 400, 405),
    ("subscriptions:resources:subscribed-only", lambda later: unsubscribed(*later), old(3, "ping", {}), []),
    ("tasks:creation:durable", lambda code: [*tasked()[:-1], refuse(3, code)], -32602, -32603),
    (
        "tasks:errors:undeclared-32021",
        lambda answer: [*tasked(), ask(4, "tasks/cancel", taskId="t"), answer],
        give(4),
        refuse(4, -32021, data={"requiredCapabilities": TASKS}),
    ),
    (
        "legacy-tasks:cancel:takes-effect",
        lambda status: [*old_tasked(), *old(3, "tasks/cancel", old_task(status), taskId="t")],
        "working",
        "cancelled",
    ),
    (
        "legacy-tasks:result:waits-for-end",
        lambda status: [
            *old_tasked(),
            *old(3, "tasks/result", {**counted(), **RELATED}, taskId="t"),
            *old(4, "tasks/get", old_task(status), taskId="t"),
        ],
        "working",
        "completed",
    ),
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
    ("mrtr:retry:echoes-state", lambda state: retried(requestState=state), "a b", "a+b"),
    ("mrtr:retry:echoes-state", lambda state: over_http(retried(requestState=state)), None, "a+b"),
    ("mrtr:retry:fresh-id", retried, 2, 3),
    ("mrtr:retry:answers-inputs", lambda key: retried(inputResponses={key: ACCEPT}), "K", "k"),
    ("mrtr:retry:answers-inputs", lambda n: retried(arguments={"n": n}), 2, 1),
    (
        "mrtr:retry:no-leak",
        lambda more: [*retried(), ask(4, "tools/list", **more), give(4, tools=[TOOL], **HINTS)],
        {"requestState": "a+b"},
        {},
    ),
    (
        "elicitation:answer:client-validates",
        lambda n: retried(inputResponses={"k": {**ACCEPT, "content": {"n": n}}}),
        "1",
        1,
    ),
    ("pagination:cursor:opaque", lambda cursor: over_http(paged(cursor)), "a+b", "a+b=="),
    ("tasks:input:answered-once", lambda keys: updated(*keys), "kk", "kl"),
    ("tasks:input:answered-by-update", lambda keys: updated(*keys), "K", "k"),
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
    (
        "roots:list:unsupported-32601",
        lambda code: [*handshake(), *old("r", "roots/list"), refuse("r", code)],
        -32603,
        -32601,
    ),
    ("session:ended:initializes-anew", lambda count: in_session(*(pinged(2 + n, 404) for n in range(count))), 4, 2),
    ("auth:pkce:s256", lambda method: signed_in(code_challenge_method=method), "plain", "S256"),
    ("auth:resource:sent", lambda issuer: signed_in(issuer, resource=""), ORIGIN, "http://127.0.0.1:8"),
]


class WireFaults(Case):
    def broken(self, items, role):
        checked = self.mcpspar("check", "--format", "json", self.write("recording", recording(items)), status=None)
        self.assertIn(checked.returncode, (0, 1), checked.stdout[-2000:] + checked.stderr)
        rows = json.loads(checked.stdout)["requirements"]
        return sorted({row["id"] for row in rows if row["role"] == role and row["verdict"] in ("fail", "warn")})

    def assert_found(self, faults, role):
        for place, (requirement, make, wrong, right) in enumerate(faults):
            with self.subTest(requirement, place=place):
                self.assertEqual(self.broken(make(wrong), role), [requirement])
                self.assertEqual(self.broken(make(right), role), [])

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

    def test_what_one_caller_was_listed_binds_no_other(self):
        other = exchange(
            ask(2, "tools/call", **CALL), give(2, **counted("1")), headers={"Authorization": "Bearer abcdefgh"}
        )
        self.assertEqual(self.broken([*over_http(listed()), other], "server"), [])
