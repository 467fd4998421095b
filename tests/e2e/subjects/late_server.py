"""A modern stdio server that answers a cancelled subscription, but only after it has answered one more request."""

import json
import sys

META = {"io.modelcontextprotocol/serverInfo": {"name": "late", "version": "1"}}
DISCOVERY = {"supportedVersions": ["2026-07-28"], "capabilities": {}, "ttlMs": 0, "cacheScope": "private"}


def say(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


cancelled, due = [], []
for message in map(json.loads, sys.stdin):
    if message["method"] == "notifications/cancelled":
        cancelled.append(message["params"]["requestId"])
    elif message["method"] == "subscriptions/listen":
        tag = {"io.modelcontextprotocol/subscriptionId": message["id"]}
        say(method="notifications/subscriptions/acknowledged", params={"_meta": tag, "notifications": {}})
    elif message["method"] == "server/discover":
        for late in due:
            say(id=late, error={"code": -32603, "message": "Cancelled"})
        cancelled, due = [], cancelled
        say(id=message["id"], result={"resultType": "complete", "_meta": META, **DISCOVERY})
    elif "id" in message:
        say(id=message["id"], error={"code": -32601, "message": "Method not found"})
