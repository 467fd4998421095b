"""Faults of subscriptions that `check` has to find in a recording."""

from tests.e2e.wire import HINTS, PREFIX, ask, discovery, give, handshake, old, tell
from tests.e2e.wire_faults import WireFaults, listed

TAG = PREFIX + "subscriptionId"


def unsubscribed(*later):
    opening = handshake(resources={"subscribe": True})
    ended = [*old(1, "resources/subscribe", {}, uri="a:b"), *old(2, "resources/unsubscribe", {}, uri="a:b")]
    return [*opening, *ended, *later, tell("resources/updated", uri="a:b")]


def listening():
    return [
        *discovery(tools={"listChanged": True}),
        ask(1, "subscriptions/listen", notifications={"toolsListChanged": True}),
    ]


def acknowledged(tag):
    return tell("subscriptions/acknowledged", notifications={"toolsListChanged": True}, _meta={TAG: tag})


def listened_with(capabilities):
    meta = {PREFIX + "clientCapabilities": capabilities}
    listen = ask(1, "subscriptions/listen", meta=meta, notifications={"toolsListChanged": True})
    return [*listening()[:-1], listen, acknowledged(1)]


def changed_after_abort(round_trips):
    later = [m for n in range(2, 2 + round_trips) for m in (ask(n, "tools/list"), give(n, tools=[], **HINTS))]
    change = tell("tools/list_changed", _meta={TAG: 1})
    return [*listening(), acknowledged(1), tell("cancelled", requestId=1), *later, change]


SERVER_FAULTS = [
    ("lifecycle:envelope:missing-refused", listened_with, None, {}),
    ("subscriptions:listen:server:acknowledges-first", lambda tag: [*listening(), acknowledged(tag)], "1", 1),
    (
        "subscriptions:listen:server:tags-notifications",
        lambda opening: [*opening, tell("tools/list_changed")],
        listed(),
        discovery(tools={}),
    ),
    ("subscriptions:listen:server:silent-after-abort", changed_after_abort, 2, 1),
    ("subscriptions:resources:subscribed-only", lambda later: unsubscribed(*later), old(3, "ping", {}), []),
]


class Subscriptions(WireFaults):
    def test_faults_of_a_server(self):
        self.assert_found(SERVER_FAULTS, "server")
