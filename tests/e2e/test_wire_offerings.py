"""Faults of tools, prompts, resources, pages and logs that `check` has to find in a recording."""

from tests.e2e.wire import HINTS, PREFIX, ask, discovery, exchange, give, handshake, old, refuse, tell
from tests.e2e.wire_faults import (
    CALL,
    RELATED,
    TOOL,
    WireFaults,
    called,
    counted,
    image,
    listed,
    old_tasked,
    over_http,
    sampled,
    tasked,
)


def prompted(block):
    messages = [{"role": "user", "content": {"type": "text", "text": "a"}}, {"role": "user", "content": block}]
    return [*discovery(prompts={}), ask(1, "prompts/get", name="p"), give(1, messages=messages)]


def paged(cursor):
    first = give(1, tools=[TOOL], nextCursor="a+b==", **HINTS)
    return [
        *discovery(tools={}),
        ask(1, "tools/list"),
        first,
        ask(2, "tools/list", cursor=cursor),
        give(2, tools=[], **HINTS),
    ]


def logged(level):
    call = ask(2, "tools/call", meta={PREFIX + "logLevel": "warning"}, **CALL)
    return [*listed(logging={}), call, tell("message", level=level, data=1), give(2, **counted())]


def prompt_without_argument(answer):
    prompt = {"name": "p", "arguments": [{"name": "a", "required": True}]}
    opening = [*discovery(prompts={}), ask(1, "prompts/list"), give(1, prompts=[prompt], **HINTS)]
    control = [ask(2, "prompts/get", name="p", arguments={"a": "1"}), give(2, messages=[])]
    return [*opening, *control, ask(3, "prompts/get", name="p"), answer]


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
    ("pagination:cursor:stable", lambda code: [*paged("a+b==")[:-1], refuse(2, code)], -32602, -32603),
    ("resources:read:missing-32002", read_unlisted, -32602, -32002),
    ("tools:list:served", lambda code: [*handshake(tools={}), *old(1, "tools/list"), refuse(1, code)], -32601, -32603),
]


CLIENT_FAULTS = [
    ("pagination:cursor:opaque", lambda cursor: over_http(paged(cursor)), "a+b", "a+b=="),
]


class Offerings(WireFaults):
    def test_faults_of_a_server(self):
        self.assert_found(SERVER_FAULTS, "server")

    def test_faults_of_a_client(self):
        self.assert_found(CLIENT_FAULTS, "client")

    def test_what_one_caller_was_listed_binds_no_other(self):
        other = exchange(
            ask(2, "tools/call", **CALL), give(2, **counted("1")), headers={"Authorization": "Bearer abcdefgh"}
        )
        self.assertEqual(self.broken([*over_http(listed()), other], "server"), [])
