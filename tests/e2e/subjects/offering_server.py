"""A stdio server that offers what a file says: offering_server.py OFFER.json

The file has `revisions`, `capabilities`, `instructions` and the listings, which come two entries to a page.
A listing named in `broken` fails after its first page.
"""

import json
import sys

with open(sys.argv[1]) as file:
    OFFER = json.load(file)
MODERN = "2026-07-28"
REVISIONS = OFFER.get("revisions", [MODERN])
IDENTITY = {"name": "offering", "version": "1"}
GREETING = {key: OFFER[key] for key in ("capabilities", "instructions") if key in OFFER}
CACHE = {"ttlMs": 0, "cacheScope": "private"}
LISTINGS = {"tools/list": "tools", "prompts/list": "prompts", "resources/list": "resources",
            "resources/templates/list": "resourceTemplates"}


def result_of(method, params):
    legacy = [revision for revision in REVISIONS if revision != MODERN]
    if method == "initialize" and legacy:
        asked = params["protocolVersion"]
        return {"protocolVersion": asked if asked in legacy else legacy[0], "serverInfo": IDENTITY, **GREETING}
    if method == "server/discover":
        return {"supportedVersions": REVISIONS, **GREETING}
    member, start = LISTINGS.get(method), int(params.get("cursor", 0))
    if member in OFFER and not (start and member in OFFER.get("broken", [])):
        more = {"nextCursor": str(start + 2)} if OFFER[member][start + 2:] else {}
        return {member: OFFER[member][start:start + 2], **more}
    return None


for line in sys.stdin:
    request = json.loads(line)
    params = request.get("params", {})
    is_modern = "io.modelcontextprotocol/protocolVersion" in params.get("_meta", {})
    result = result_of(request["method"], params) if MODERN in REVISIONS or not is_modern else None
    if result is not None and is_modern:
        meta = {"io.modelcontextprotocol/serverInfo": IDENTITY}
        result = {"resultType": "complete", "_meta": meta, **CACHE, **result}
    answer = {"error": {"code": -32601, "message": "Method not found"}} if result is None else {"result": result}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)
