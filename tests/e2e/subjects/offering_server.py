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


def answer(method, params):
    version = params.get("_meta", {}).get("io.modelcontextprotocol/protocolVersion")
    if version and MODERN in REVISIONS and version != MODERN:
        data = {"supported": REVISIONS, "requested": version}
        return {"error": {"code": -32022, "message": "Unsupported version", "data": data}}
    if method == "ping" and not version:
        return {"result": {}}
    result = result_of(method, params) if MODERN in REVISIONS or not version else None
    if result is None:
        return {"error": {"code": -32601, "message": "Method not found"}}
    modern = {"resultType": "complete", "_meta": {"io.modelcontextprotocol/serverInfo": IDENTITY}, **CACHE}
    return {"result": {**modern, **result} if version else result}


for line in sys.stdin:
    request = json.loads(line)
    if "id" in request:
        body = answer(request["method"], request.get("params", {}))
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **body}), flush=True)
