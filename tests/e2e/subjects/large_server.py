"""A modern stdio server of any size: large_server.py TOOLS RESULT_BYTES

Its test/ methods misbehave, each in the way that it is named for.
"""

import json
import os
import signal
import sys
import time

TOOLS, RESULT_BYTES = map(int, sys.argv[1:])
HANGS_ON = os.environ.get("HANGS_ON", "").split()
SCHEMA = {"type": "object", "properties": {"text": {"type": "string", "description": "What to say"}}}
CACHE = {"ttlMs": 0, "cacheScope": "private"}
RESULTS = {
    "server/discover": {"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}, **CACHE},
    "tools/list": {"tools": [{"name": f"tool_{n}", "inputSchema": SCHEMA} for n in range(TOOLS)], **CACHE},
    "tools/call": {"content": [{"type": "text", "text": "x" * RESULT_BYTES}]},
}


def drip():
    while True:
        os.write(1, b" ")
        time.sleep(0.01)


def ignore_everything():
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    time.sleep(600)


MISDEEDS = {
    "test/binary": lambda: os.write(1, bytes(range(256)) * 100 + b"\n"),
    "test/drip": drip,
    "test/chatter": lambda: os.write(2, b"chatter\n" * 10**6),
    "test/deaf": ignore_everything,
}

for line in sys.stdin:
    request = json.loads(line)
    method = request["method"]
    MISDEEDS.get(method, lambda: None)()
    if method in RESULTS or method in MISDEEDS:
        identity = {"io.modelcontextprotocol/serverInfo": {"name": "large", "version": "1"}}
        answer = {"result": {"resultType": "complete", "_meta": identity, **RESULTS.get(method, {})}}
    else:
        answer = {"error": {"code": -32601, "message": "Method not found"}}
    if "id" in request and method not in HANGS_ON:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
