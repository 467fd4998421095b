"""A modern stdio server with things to hide: private_server.py [WORD]...

It logs its arguments, writes each line in two halves, and with the word "bad-blob" serves a blob that is not Base64.
"""

import json
import sys

CACHEABLE = {"ttlMs": 0, "cacheScope": "private"}
COIN = {"type": "object", "properties": {"token": {"enum": ["BTC"]}}, "required": ["token"]}
BLOB = "private blob" if "bad-blob" in sys.argv else "cHJpdmF0ZSBibG9i"
RESULTS = {
    "server/discover": {
        "supportedVersions": ["2026-07-28"],
        "capabilities": {"tools": {}, "resources": {}, "prompts": {}},
        **CACHEABLE,
    },
    "tools/list": {"tools": [{"name": "coin", "inputSchema": {"type": "object"}, "outputSchema": COIN}], **CACHEABLE},
    "tools/call": {"content": [{"type": "text", "text": '{"token": "BTC"}'}], "structuredContent": {"token": "BTC"}},
    "resources/read": {
        "contents": [{"uri": "file:///diary", "text": "private text"}, {"uri": "file:///diary", "blob": BLOB}],
        **CACHEABLE,
    },
    "prompts/get": {"messages": [{"role": "user", "content": {"type": "text", "text": "private prompt"}}]},
    "test/login": {"access_token": "issued-0123456789"},
}

print("started with", *sys.argv[1:], file=sys.stderr, flush=True)
rest = ""
for line in sys.stdin:
    request = json.loads(line)
    if request.get("method") in RESULTS:
        identity = {"io.modelcontextprotocol/serverInfo": {"name": "private", "version": "1"}}
        answer = {"result": {"resultType": "complete", "_meta": identity, **RESULTS[request["method"]]}}
    else:
        answer = {"error": {"code": -32601, "message": "Method not found"}}
    text = json.dumps({"jsonrpc": "2.0", "id": request.get("id"), **answer}) + "\n"
    # The second half of a login comes only with the next answer, so the two cannot arrive together.
    cut = text.index("0123456789") if request.get("method") == "test/login" else len(text)
    print(rest + text[:cut], end="", flush=True)
    rest = text[cut:]
