"""A modern stdio server that is right for its first requests only: weary_server.py COUNT forgetful|silent

From then on a forgetful one leaves resultType out, and a silent one does not answer. A call of the tool
"stuck" is never answered, and one of any other tool after as many seconds as its argument says.
"""

import json
import sys
import time

COUNT, MOOD = int(sys.argv[1]), sys.argv[2]
META = {"io.modelcontextprotocol/serverInfo": {"name": "weary", "version": "1"}}
RESULTS = {
    "server/discover": {"supportedVersions": ["2026-07-28"], "capabilities": {}, "ttlMs": 0, "cacheScope": "private"},
    "tools/call": {"content": []},
}

for served, line in enumerate(sys.stdin):
    request = json.loads(line)
    params, is_weary = request.get("params", {}), served >= COUNT
    if "id" not in request or params.get("name") == "stuck" or (is_weary and MOOD == "silent"):
        continue
    time.sleep(params.get("arguments", {}).get("seconds", 0))
    if request["method"] in RESULTS:
        kind = {} if is_weary else {"resultType": "complete"}
        answer = {"result": {**kind, "_meta": META, **RESULTS[request["method"]]}}
    else:
        answer = {"error": {"code": -32601, "message": "Method not found"}}
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
