"""A modern server that keeps its connections alive: keep_alive_server.py MANNER PORT.

lax     compares Mcp-Method with the body only for the first request on a connection
grudge  refuses tools/list if the request before it on the connection was refused
serial  takes one connection at a time
drops   closes a connection in place of answering its second request
"""

import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer, ThreadingHTTPServer

MANNER = sys.argv[1]
RESULTS = {
    "server/discover": {"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}},
    "tools/list": {"tools": []},
}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    served = 0
    was_refused = False

    def answer(self, status, **members):
        body = json.dumps({"jsonrpc": "2.0", "id": self.message.get("id"), **members}).encode()
        self.was_refused = "error" in members
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def refuse(self, status, code, **more):
        self.answer(status, error={"code": code, "message": "Refused", **more})

    def do_POST(self):
        self.message = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        method, version = self.message.get("method"), self.headers["MCP-Protocol-Version"]
        self.served += 1
        with open("received", "a") as log:
            print(method, file=log)
        if MANNER == "drops" and self.served == 2:
            self.close_connection = True
        elif version != "2026-07-28":
            self.refuse(400, -32022, data={"supported": ["2026-07-28"], "requested": version or ""})
        elif self.headers["Mcp-Method"] != method and not (MANNER == "lax" and self.served > 1):
            self.refuse(400, -32020)
        elif method not in RESULTS:
            self.refuse(404, -32601)
        elif MANNER == "grudge" and self.was_refused and method == "tools/list":
            self.refuse(200, -32602)
        else:
            identity = {"io.modelcontextprotocol/serverInfo": {"name": "keep-alive", "version": "1"}}
            common = {"resultType": "complete", "_meta": identity, "ttlMs": 0, "cacheScope": "private"}
            self.answer(200, result={**common, **RESULTS[method]})

    def log_message(self, *_):
        pass


(HTTPServer if MANNER == "serial" else ThreadingHTTPServer)(("127.0.0.1", int(sys.argv[2])), Handler).serve_forever()
