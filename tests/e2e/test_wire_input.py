"""Faults of input requests and retries that `check` has to find in a recording."""

from tests.e2e.wire import HINTS, ask, give, handshake, old, refuse
from tests.e2e.wire_faults import (
    ACCEPT,
    CALL,
    ELICITS,
    FORM,
    TOOL,
    WireFaults,
    counted,
    image,
    listed,
    over_http,
    sampled,
    tasked,
)


def retried(number=3, **retry):
    asking = give(2, resultType="input_required", inputRequests={"k": FORM}, requestState="a+b")
    params = {**CALL, "requestState": "a+b", "inputResponses": {"k": ACCEPT}, **retry}
    again = ask(number, "tools/call", ELICITS, **{key: value for key, value in params.items() if value})
    return [*listed(), ask(2, "tools/call", ELICITS, **CALL), asking, again, give(number, **counted())]


SERVER_FAULTS = [
    ("shape:server:input", lambda data: sampled(image(data)), "AAA", "AAAA"),
    (
        "mrtr:result:declared-inputs-only",
        lambda declares: tasked(declares, status="input_required", inputRequests={"k": {"method": "roots/list"}}),
        {},
        {"roots": {}},
    ),
    (
        "mrtr:responses:asks-again",
        lambda key: [*retried(inputResponses={key: ACCEPT})[:-1], refuse(3, -32602)],
        "K",
        "k",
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
    (
        "roots:list:unsupported-32601",
        lambda code: [*handshake(), *old("r", "roots/list"), refuse("r", code)],
        -32603,
        -32601,
    ),
]


class Input(WireFaults):
    def test_faults_of_a_server(self):
        self.assert_found(SERVER_FAULTS, "server")

    def test_faults_of_a_client(self):
        self.assert_found(CLIENT_FAULTS, "client")
