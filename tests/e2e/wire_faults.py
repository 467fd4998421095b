"""For the tests of faults that `check` has to find in a recording, with no scenario, each beside its correct twin."""

import json

from tests.e2e.wire import HINTS, PREFIX, TASKS, ask, discovery, exchange, give, handshake, old, recording
from tests.support import Case

NUMBER = {"type": "object", "properties": {"n": {"type": "integer"}}, "required": ["n"]}
TOOL = {"name": "count", "inputSchema": NUMBER, "outputSchema": NUMBER}
CALL = {"name": "count", "arguments": {"n": 1}}
FORM = {"method": "elicitation/create", "params": {"message": "How many?", "requestedSchema": NUMBER}}
ACCEPT = {"action": "accept", "content": {"n": 1}}
ELICITS = {"elicitation": {}}
TIMES = {"createdAt": "2026-01-01T00:00:00Z", "lastUpdatedAt": "2026-01-01T00:00:00Z"}
OLD_TASKS = {"cancel": {}, "requests": {"tools": {"call": {}}}}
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


def tasked(declares=None, **state):
    task = {"taskId": "t", "status": "working", "ttlMs": None, **TIMES}
    both = {**TASKS, **(declares or {})}
    made = [ask(2, "tools/call", both, **CALL), give(2, resultType="task", **task)]
    return [*listed(**TASKS), *made, ask(3, "tasks/get", both, taskId="t"), give(3, **{**task, **state})]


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


class WireFaults(Case):
    def broken(self, items, role):
        checked = self.mcpspar("check", "--format", "json", self.write("recording", recording(items)), status=None)
        self.assertIn(checked.returncode, (0, 1), checked.stdout[-2000:] + checked.stderr)
        rows = json.loads(checked.stdout)["requirements"]
        return sorted({row["id"] for row in rows if row["role"] == role and row["verdict"] in ("fail", "warn")})

    def assert_found(self, faults, role):
        """Each is the requirement, what to make a conversation of, the wrong value, and a right one."""
        for place, (requirement, make, wrong, right) in enumerate(faults):
            with self.subTest(requirement, place=place):
                self.assertEqual(self.broken(make(wrong), role), [requirement])
                self.assertEqual(self.broken(make(right), role), [])
