"""A small server of both eras without sessions, with the habits of a real deployment.

    hosted_server.py HABITS [PORT]

HABITS is a JSON object, whose members are read below. What it receives goes to received.jsonl.
"""

import email.utils
import gzip
import json
import ssl
import sys
import time
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

HABITS = json.loads(sys.argv[1])
MODERN, LEGACY = "2026-07-28", "2025-06-18"
INFO = {"name": "hosted", "version": "1"}
OFFERS = {"tools": {}, "prompts": {}, "resources": {"subscribe": True}, "logging": {}}
LISTINGS = {
    "tools/list": ("tools", [{"name": n, "inputSchema": {"type": "object"}} for n in ("sum", "test_simple_text")]),
    "prompts/list": ("prompts", [{"name": "payroll"}, {"name": "test_simple_prompt"}]),
    "resources/list": ("resources", [{"name": "r", "uri": uri} for uri in ("vault://a/key", "test://static-text")]),
    "resources/templates/list": ("resourceTemplates", [{"name": "t", "uriTemplate": "people://{id}/pay"}]),
}


def note(**fields):
    with open("received.jsonl", "a") as log:
        log.write(json.dumps(fields) + "\n")


def listing(method, params):
    member, entries = LISTINGS[method]
    entries = entries[:1] if member == "tools" and not HABITS.get("fixtures") else entries
    pages, page = HABITS.get("pages", {}).get(method), int(params.get("cursor", "0"))
    if pages is None:
        return {member: entries}
    elif page == pages:
        return {member: [{"name": 7}]}
    return {member: [], "nextCursor": str({"circle": page % 3 + 1}.get(pages, page + 1))}


def serve(method, params, is_modern):
    text = {"type": "text", "text": "Fine."}
    if method in LISTINGS:
        return listing(method, params)
    elif method == "tools/call":
        return {"content": [text], "isError": "bad" in params.get("arguments", {})}
    elif method in ("prompts/get", "resources/read") and HABITS.get("defers") and "requestState" not in params:
        return {"resultType": "input_required", "requestState": "later"}
    return {
        "server/discover": {"supportedVersions": [MODERN, LEGACY], "capabilities": OFFERS} if is_modern else None,
        "initialize": {"protocolVersion": LEGACY, "capabilities": OFFERS, "serverInfo": INFO},
        "ping": {},
        "prompts/get": {"messages": [{"role": "user", "content": text}]},
        "resources/read": {"contents": [{"uri": params.get("uri"), "text": "Fine."}]},
    }.get(method)


def respond(message):
    method, params = message["method"], message.get("params", {})
    is_modern = "io.modelcontextprotocol/protocolVersion" in params.get("_meta", {})
    result = None if method == HABITS.get("throws") else serve(method, params, is_modern)
    if result is None:
        error = {"code": -32603 if method == HABITS.get("throws") else -32601, "message": "No."}
        return {"jsonrpc": "2.0", "id": message["id"], "error": error}
    if is_modern and "resultType" not in result:
        result = {"resultType": "complete", "ttlMs": 0, "cacheScope": "private", **result}
        result["_meta"] = {"io.modelcontextprotocol/serverInfo": INFO}
    return {"jsonrpc": "2.0", "id": message["id"], "result": result}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, headers=(), body=b""):
        self.send_response(status)
        for name, value in {**dict(headers), "Content-Length": len(body)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        note(method=self.command)
        self.reply(405)

    do_DELETE = do_GET

    def do_POST(self):
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        note(**message, at=time.time(), accepts=self.headers["Accept-Encoding"])
        busy, moved, coding = HABITS.get("busy", {}), HABITS.get("moved"), HABITS.get("coding")
        if busy.get(message["method"]):
            status, after = busy[message["method"]].pop(0) or (None, None)
            after = email.utils.formatdate(time.time() + 2, usegmt=True) if after == "date" else after
            if status:
                return self.reply(status, {} if after is None else {"Retry-After": after})
        if moved and self.path == "/mcp":
            return self.reply(moved[0], {"Location": moved[1]})
        if "id" not in message:
            return self.reply(202)
        body = json.dumps(respond(message)).encode()
        pack = {"gzip": gzip.compress, "deflate": zlib.compress, "x-gzip": lambda _: b"\x1f\x8b" + b"\xff" * 40}
        headers = {"Content-Type": "application/json", **({"Content-Encoding": coding} if coding else {})}
        self.reply(200, headers, pack.get(coding, bytes)(body))


def over_stdio():
    note(method="start")
    if Path("received.jsonl").read_text().count('"start"') > HABITS.get("quick_starts", sys.maxsize):
        sys.stdin.read()
    held = None
    for message in map(json.loads, sys.stdin):
        note(**message)
        method, params = message["method"], message.get("params", {})
        if method == "notifications/cancelled" and held:
            print(json.dumps({"jsonrpc": "2.0", "id": held, "error": {"code": 1, "message": "Gone."}}), flush=True)
        elif "hold" in params:
            held = message["id"]
        elif "id" in message and HABITS.get("ignores", "") not in (method, params.get("protocolVersion")):
            print(json.dumps(respond(message)), flush=True)


if len(sys.argv) > 2:
    server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2])), Handler)
    if HABITS.get("pem"):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(HABITS["pem"])
        server.socket = context.wrap_socket(server.socket, server_side=True)
    if HABITS.get("tells_port"):
        print(server.server_port, flush=True)
    server.serve_forever()
else:
    over_stdio()
