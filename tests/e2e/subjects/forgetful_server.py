"""A stdio server with one tool that needs a key, and whose third call finds no handler. It may also be slow."""

import json
import sys
import time

TOOL = {"name": "look", "inputSchema": {"type": "object"}, "annotations": {"readOnlyHint": True}}
INFO = {"name": "forgetful", "version": "1"}
UNKNOWN = {"error": {"code": -32601, "message": "Method not found"}}
RESULTS = {
    "initialize": {"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, "serverInfo": INFO},
    "ping": {},
    "tools/list": {"tools": [TOOL]},
    "tools/call": {"content": [{"type": "text", "text": "seen"}]},
}

calls = 0
for line in sys.stdin:
    request = json.loads(line)
    method = request.get("method")
    if method and "id" in request:
        time.sleep(0.1 if sys.argv[1:] else 0)
        has_key = method == "tools/call" and "hunter" in line
        calls += has_key
        is_served = method in RESULTS and not (has_key and calls == 3)
        outcome = {"result": RESULTS[method]} if is_served else UNKNOWN
        if "cursor" in (request.get("params") or {}):
            outcome = {"error": {"code": -32602, "message": "No such cursor"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **outcome}), flush=True)
