"""A server of 2026-07-28 with no fixtures: notes_server.py [FAULT [PORT]]. Each call is added to $TOOL_CALLS."""

import binascii
import json
import os
import select
import sys
import threading

FAULT = sys.argv[1] if len(sys.argv) > 1 else ""
VERSION, META = "2026-07-28", "io.modelcontextprotocol/"
READS = {"annotations": {"readOnlyHint": True}}
COUNT = {"type": "object", "properties": {"count": {"type": "integer"}}, "required": ["count"]}
TOOLS = {
    "count": {"properties": {"archived": {"type": "boolean"}}, "more": READS | {"outputSchema": COUNT}},
    "read": {"properties": {"title": {"type": "string"}}, "required": ["title"], "more": READS},
    "echo": {"more": {"annotations": {"idempotentHint": True}}},
    "save": {"properties": {"text": {"type": "string"}}, "required": ["text"]},
    "index": {"more": {"annotations": {"destructiveHint": False}}},
    "export": {"more": {"annotations": {"destructiveHint": False}}},
    "erase": {},
}
if FAULT == "strict-read":
    TOOLS["read"]["more"] = READS | {"outputSchema": COUNT}
if FAULT == "no-hints":
    TOOLS["index"] = {}
if FAULT == "odd-names":
    TOOLS['x"\n\u2028: #\U0001F426'] = {"required": ["a\nb"], "more": READS}

notes, listens, shared = {"first": "A private note"}, [], {}


class Refusal(Exception):
    pass


class Call:
    def __init__(self, message, send):
        self.id, self.method, self.send = message["id"], message["method"], send
        self.params, self.cancelled = message.get("params", {}), threading.Event()

    def notify(self, method, **params):
        self.send({"jsonrpc": "2.0", "method": "notifications/" + method, "params": params})

    def tag(self, convert=lambda same: same):
        return {META + "subscriptionId": convert(self.id)}


def says(text, **more):
    return {"content": [{"type": "text", "text": text}], **more}


def report(call):
    shared["token"] = token = call.params["_meta"].get("progressToken")
    for done in (1, 2, 3):
        call.cancelled.wait(0.02)
        token = shared["token"] if FAULT == "shared-token" else token
        if token is not None and not call.cancelled.is_set():
            call.notify("progress", progressToken=token, progress=done)
            for listen in listens if FAULT == "leaked-progress" else []:
                listen.notify("progress", progressToken=token, progress=done, _meta=listen.tag())


def erase(params):
    modes, answers = params["_meta"][META + "clientCapabilities"].get("elicitation"), params.get("inputResponses", {})
    if modes is None or modes and "form" not in modes:
        raise Refusal(-32021, "It has to ask", {"requiredCapabilities": {"elicitation": {"form": {}}}})
    if not isinstance(answers, dict) or not isinstance(params.get("requestState", ""), str):
        raise Refusal(-32602, "Bad retry")
    if "sure" not in answers:
        form = {"message": "Sure?", "requestedSchema": {"type": "object", "properties": {"why": {"type": "string"}}}}
        asked = {"sure": {"method": "elicitation/create", "params": form}}
        return {"resultType": "input_required", "inputRequests": asked}
    answer = answers["sure"] if isinstance(answers["sure"], dict) else {}
    if answer.get("action") not in ("accept", "decline", "cancel"):
        raise Refusal(-32602, "No answer")
    return says(json.dumps(answer), isError=not isinstance(answer.get("content", {}).get("why", ""), str))


def call_tool(call):
    name = call.params.get("name")
    if FAULT == "needs-arguments" and "arguments" not in call.params:
        os._exit(1)
    given = call.params.get("arguments", {})
    if os.environ.get("TOOL_CALLS"):
        with open(os.environ["TOOL_CALLS"], "a") as log:
            log.write(json.dumps([name, given]) + "\n")
    if not isinstance(name, str) or name not in TOOLS or not isinstance(given, dict):
        raise Refusal(-32602, "No such tool")
    if any(not isinstance(given.get(needed), str) for needed in TOOLS[name].get("required", [])):
        return says("Bad arguments", isError=True)
    if not isinstance(given.get("archived", False), bool):
        return says("Bad arguments", isError=True)
    if name == "count":
        count = {"count": "none" if FAULT == "bad-output" and given.get("archived") else len(notes)}
        count["latest"] = [notes["first"]]
        return says(json.dumps(count), structuredContent=count)
    if name == "read":
        return says(notes[given["title"]]) if given["title"] in notes else says("No such note", isError=True)
    if name == "echo":
        return says(f"{json.dumps(given, sort_keys=True)} {os.environ.get('NOTES_WORD')} {os.getcwd()}")
    if name == "erase":
        return erase(call.params)
    if name == "save":
        notes["first"] = given["text"]
        for listen in listens if FAULT != "silent-save" else []:
            if "note://first" in listen.params["notifications"].get("resourceSubscriptions", []):
                tag = listen.tag(str) if FAULT == "string-tag" else listen.tag()
                listen.notify("resources/updated", uri="note://first", _meta=tag)
    if name == "index":
        report(call)
    if name == "export":
        call.cancelled.wait(1)
    return says("Done")


def listed(name, tool):
    schema = {"type": "object", "properties": tool.get("properties", {}), "required": tool.get("required", [])}
    return {"name": name, "inputSchema": schema, **tool.get("more", {})}


def read(uri):
    title = uri.removeprefix("note://") if isinstance(uri, str) and uri.startswith("note://") else None
    if title in notes:
        return {"contents": [{"uri": uri, "text": notes[title]}]}
    if title and FAULT == "empty-contents":
        return {"contents": []}
    raise Refusal(-32602, "No such resource")


def listen(call):
    wanted = call.params.get("notifications")
    if not isinstance(wanted, dict):
        raise Refusal(-32602, "No filter")
    honoured = {key: uris for key, uris in wanted.items() if key == "resourceSubscriptions"}
    call.notify("subscriptions/acknowledged", notifications=honoured, _meta=call.tag())
    listens.append(call)
    call.cancelled.wait()
    listens.remove(call)


def result_of(call):
    meta = call.params.get("_meta") if isinstance(call.params, dict) else None
    if not isinstance(meta, dict) or not isinstance(meta.get(META + "protocolVersion"), str):
        raise Refusal(-32602, f"This server speaks {VERSION}")
    if meta[META + "protocolVersion"] != VERSION:
        raise Refusal(-32022, "Unsupported", {"supported": [VERSION], "requested": meta[META + "protocolVersion"]})
    if not isinstance(meta.get(META + "clientCapabilities"), dict):
        raise Refusal(-32602, "No capabilities")
    if call.method in ("tools/call", "subscriptions/listen"):
        return call_tool(call) if call.method == "tools/call" else listen(call)
    fixed = {
        "server/discover": {
            "supportedVersions": [VERSION],
            "capabilities": {"tools": {}, "resources": {"subscribe": True}},
        },
        "tools/list": {"tools": [listed(*tool) for tool in TOOLS.items()]},
        "resources/list": {"resources": [{"uri": "note://first", "name": "first"}]},
        "resources/templates/list": {"resourceTemplates": [{"uriTemplate": "note://{title}", "name": "note"}]},
    }
    if call.method != "resources/read" and call.method not in fixed:
        raise Refusal(-32601, "No such method")
    if call.method.endswith("list") and "cursor" in call.params:
        raise Refusal(-32602, "No such cursor")
    return (fixed.get(call.method) or read(call.params.get("uri"))) | {"ttlMs": 0, "cacheScope": "private"}


def error(id, code, message, *data):
    return {"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message, **dict(zip(["data"], data))}}


def serve(call):
    try:
        about = {"resultType": "complete", "_meta": {META + "serverInfo": {"name": "notes", "version": "1"}}}
        response = {"jsonrpc": "2.0", "id": call.id, "result": about | (result_of(call) or {})}
    except Refusal as refusal:
        response = error(call.id, *refusal.args)
    if not call.cancelled.is_set():
        call.send(response)


def parse(text):
    """Returns a message, or else the error to answer with."""
    try:
        message = json.loads(text)
    except ValueError:
        return None, error(None, -32700, "Not JSON")
    is_sound = isinstance(message, dict) and message.get("jsonrpc") == "2.0" and isinstance(message.get("method"), str)
    if not is_sound or type(message.get("id", 0)) not in (int, str):
        return None, error(None, -32600, "No request")
    return message, None


def serve_stdio():
    lock, calls = threading.Lock(), {}

    def send(message):
        with lock:
            print(json.dumps(message), flush=True)

    for line in sys.stdin.buffer:
        message, refusal = parse(line) if line.strip() else ({"method": ""}, None)
        if refusal:
            send(refusal)
        elif "id" in message:
            call = calls[repr(message["id"])] = Call(message, send)
            is_quick = call.method not in ("tools/call", "subscriptions/listen")
            serve(call) if is_quick else threading.Thread(target=serve, args=[call]).start()
        elif message["method"] == "notifications/cancelled" and isinstance(message.get("params"), dict):
            id = message["params"].get("requestId")
            if repr(id) in calls and not (FAULT == "number-cancels" and isinstance(id, str)):
                calls[repr(id)].cancelled.set()
    for call in calls.values():
        if call.method == "subscriptions/listen":
            is_watching = "resourceSubscriptions" in str(call.params)
            None if FAULT == "hangs-at-end" and is_watching else call.cancelled.set()


class Handling:
    is_streaming = False

    def log_message(self, *_):
        pass

    def begin(self, status, media_type):
        self.send_response(status)
        self.send_header("Content-Type", media_type)
        self.send_header("X-Accel-Buffering", "no")
        self.end_headers()

    def send(self, message, method=None):
        code = message.get("error", {}).get("code")
        if "method" not in message and not self.is_streaming:
            is_removed = FAULT == "removed-200" and method in ("ping", "logging/setLevel")
            self.begin(200 if not code or is_removed else 404 if code == -32601 else 400, "application/json")
            return self.wfile.write(json.dumps(message).encode())
        if not self.is_streaming:
            self.is_streaming = True
            self.begin(200, "text/event-stream")
        try:
            self.wfile.write(f"data: {json.dumps(message)}\n\n".encode())
        except OSError:
            pass

    def header(self, name):
        value = ", ".join(self.headers.get_all(name, []))
        is_encoded = name == "Mcp-Name" and value.startswith("=?base64?") and value.endswith("?=")
        try:
            return binascii.a2b_base64(value[9:-2], strict_mode=True).decode() if is_encoded else value.strip()
        except ValueError:
            return None

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if "Origin" in self.headers or "Content-Length" not in self.headers:
            return self.begin(403 if "Origin" in self.headers else 411, "text/plain")
        message, refusal = parse(body)
        if refusal or "id" not in message:
            return self.send(refusal) if refusal else self.begin(202, "text/plain")
        params = message.get("params") if isinstance(message.get("params"), dict) else {}
        meta = params.get("_meta") if isinstance(params.get("_meta"), dict) else {}
        name = {"tools/call": params.get("name"), "resources/read": params.get("uri")}.get(message["method"])
        wanted = {"MCP-Protocol-Version": meta.get(META + "protocolVersion"), "Mcp-Method": message["method"]}
        wanted |= {"Mcp-Name": name}
        if meta and any(isinstance(value, str) and self.header(key) != value for key, value in wanted.items()):
            is_lost = FAULT == "lost-id" and isinstance(message["id"], str)
            return self.send(error(None if is_lost else message["id"], -32020, "The headers differ"))
        call = Call(message, lambda sent: self.send(sent, message["method"]))
        watch = threading.Thread(target=lambda: (select.select([self.connection], [], []), call.cancelled.set()))
        None if call.method not in ("tools/call", "subscriptions/listen") else watch.start()
        serve(call)


if len(sys.argv) > 2:
    # Importing this takes longer than all that a process on stdio does.
    from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

    ThreadingHTTPServer.request_queue_size = 128
    handler = type("Handler", (Handling, BaseHTTPRequestHandler), {})
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2])), handler).serve_forever()
serve_stdio()
