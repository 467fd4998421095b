"""Faults of tasks that `check` has to find in a recording."""

from tests.e2e.wire import TASKS, ask, give, old, refuse
from tests.e2e.wire_faults import (
    ACCEPT,
    ELICITS,
    FORM,
    RELATED,
    TIMES,
    WireFaults,
    counted,
    old_task,
    old_tasked,
    tasked,
)


def updated(*keys):
    waiting = tasked(ELICITS, status="input_required", inputRequests={"k": FORM, "l": FORM})
    for number, key in enumerate(keys, 4):
        waiting += [ask(number, "tasks/update", TASKS, taskId="t", inputResponses={key: ACCEPT}), give(number)]
    return waiting


def polled_again(**state):
    again = give(4, taskId="t", ttlMs=None, **TIMES, **state)
    return [*tasked(status="completed", result=counted()), ask(4, "tasks/get", TASKS, taskId="t"), again]


SERVER_FAULTS = [
    ("tasks:outcome:result-kept", lambda n: polled_again(status="completed", result=counted(n)), 2, 1),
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
]


CLIENT_FAULTS = [
    ("tasks:input:answered-once", lambda keys: updated(*keys), "kk", "kl"),
    ("tasks:input:answered-by-update", lambda keys: updated(*keys), "K", "k"),
]


class Tasks(WireFaults):
    def test_faults_of_a_server(self):
        self.assert_found(SERVER_FAULTS, "server")

    def test_faults_of_a_client(self):
        self.assert_found(CLIENT_FAULTS, "client")
