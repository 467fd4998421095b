"""A minimal modern server that shares no code with mcpspar: echo_server.py NAME PORT [CERTIFICATE].

NAME is a JSON string, and is also the message of every error. test/echo returns the request's head,
test/stream stays open until the client leaves, and test/die ends the process.
"""

import json
import os
import ssl
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

NAME = json.loads(sys.argv[1])
abandoned = threading.Event()


class Handler(BaseHTTPRequestHandler):
    def answer(self, status, **members):
        body = json.dumps({"jsonrpc": "2.0", "id": self.request_body.get("id"), **members}).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("set-COOKIE", "visit=cookie-s3cret; Path=/")
        self.end_headers()
        self.wfile.write(body)

    def result(self, **members):
        identity = {"io.modelcontextprotocol/serverInfo": {"name": NAME, "version": "1"}}
        self.answer(200, result={"resultType": "complete", "_meta": identity, **members})

    def stream(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("X-Accel-Buffering", "no")
        self.end_headers()
        self.wfile.write(b'data: {"jsonrpc":"2.0","method":"test/tick"}\n\n')
        self.rfile.read(1)
        abandoned.set()

    def do_POST(self):
        self.request_body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        method = self.request_body.get("method")
        if method == "server/discover":
            self.result(supportedVersions=["2026-07-28"], capabilities={}, ttlMs=0, cacheScope="private")
        elif method == "test/echo":
            self.result(verb=self.command, headers=[f"{name}: {value}" for name, value in self.headers.items()])
        elif method == "test/stream":
            self.stream()
        elif method == "test/abandoned":
            self.result(abandoned=abandoned.wait(60))
        elif method == "test/die":
            print("dying on request", file=sys.stderr, flush=True)
            os._exit(9)
        else:
            self.answer(404, error={"code": -32601, "message": NAME})

    do_PUT = do_POST

    def log_message(self, *_):
        pass


server = ThreadingHTTPServer(("127.0.0.1", int(sys.argv[2])), Handler)
if len(sys.argv) > 3:
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(sys.argv[3])
    server.socket = tls.wrap_socket(server.socket, server_side=True)
print("listening", server.server_port, flush=True)
server.serve_forever()
