"""A server from before 2025-11-25, which knows initialize and ping.

    old_server.py counter-offer|refuse REVISION...   on stdio, with its way of meeting other versions
    old_server.py sse ENDPOINT                       over HTTP+SSE; prints its port, and each POST's path
"""

import json
import queue
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

MANNER, *ARGUMENTS = sys.argv[1:]
REVISIONS = ["2024-11-05"] if MANNER == "sse" else ARGUMENTS


def answer(request):
    asked = request.get("params", {}).get("protocolVersion")
    if request["method"] == "ping":
        body = {"result": {}}
    elif request["method"] != "initialize":
        body = {"error": {"code": -32601, "message": "Method not found"}}
    elif asked in REVISIONS or MANNER != "refuse":
        agreed = asked if asked in REVISIONS else REVISIONS[0]
        info = {"name": "old", "version": "1"}
        body = {"result": {"protocolVersion": agreed, "capabilities": {}, "serverInfo": info}}
    else:
        body = {"error": {"code": -32602, "message": "Unsupported protocol version"}}
    return json.dumps({"jsonrpc": "2.0", "id": request["id"], **body})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.events = events = queue.Queue()
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        self.wfile.write(f"event: endpoint\ndata: {ARGUMENTS[0]}\n\n".encode())
        while True:
            self.wfile.write(f"event: message\ndata: {events.get()}\n\n".encode())

    def do_POST(self):
        print(self.path, flush=True)
        message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        is_inbox = self.path.startswith("/inbox")
        if is_inbox and "id" in message:
            self.server.events.put(answer(message))
        self.send_response(202 if is_inbox else 405)
        self.end_headers()

    def log_message(self, *_):
        pass


if MANNER == "sse":
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    print(server.server_port, flush=True)
    server.serve_forever()
for line in sys.stdin:
    if "id" in (message := json.loads(line)):
        print(answer(message), flush=True)
