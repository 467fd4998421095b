"""A modern server on stdio that logs each request. test/trace adds a long trace, and test/die ends it."""

import json
import sys

print("starting up", file=sys.stderr, flush=True)
for line in sys.stdin:
    request = json.loads(line)
    method = request.get("method")
    print(f"handling {method}", file=sys.stderr, flush=True)
    if method == "test/trace":
        frames = [f"frame {n}" for n in range(30)]
        print("Error: " + "é" * 1000, *frames, sep="\n", file=sys.stderr, flush=True)
    elif method == "test/die":
        sys.exit("last words")
    if "id" in request:
        identity = {"io.modelcontextprotocol/serverInfo": {"name": "talkative", "version": "1"}}
        result = {"resultType": "complete", "_meta": identity, "ttlMs": 0, "cacheScope": "public"}
        result.update(supportedVersions=["2026-07-28"], capabilities={})
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
