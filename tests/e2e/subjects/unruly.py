"""Answers the method test/MISDEED by writing without end, in the way that is named: unruly.py PART [PORT]

The part is a `stdio` or `http` server, a `client`, or a `driver`, which floods its own output. Each gets through
detection. With $MISDEED, that is what any other method meets with.
"""

import contextlib
import itertools
import json
import os
import signal
import socket
import subprocess
import sys
import zlib
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

LIFETIME = 120
BLOCK = 65536
# A block that is complete in itself, and so can follow itself without end.
DEFLATER = zlib.compressobj(wbits=-zlib.MAX_WBITS)
ZLIB_HEADER, DEFLATED = b"\x78\x9c", DEFLATER.compress(b"x" * BLOCK) + DEFLATER.flush(zlib.Z_FULL_FLUSH)
TICK = b'{"jsonrpc":"2.0","method":"test/tick","event":"tick","params":{"x":"%s"}}'
LIST = b'{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n'
POST = b"POST /mcp HTTP/1.1\r\n"
DEEP = b"[" * 1500 + b"]" * 1500
JSON = b"Content-Type: application/json\r\n"
EVENTS = b"Content-Type: text/event-stream\r\n"
CHUNKED = b"Transfer-Encoding: chunked\r\n"
CACHE = {"resultType": "complete", "ttlMs": 0, "cacheScope": "private"}
RESULTS = {
    "server/discover": {"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}, **CACHE},
    "tools/list": {"tools": [], **CACHE},
}


def chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


def sized(body):
    return JSON + b"Content-Length: %d\r\n\r\n" % len(body) + body


# Each is what comes once, and what is then repeated.
ON_PIPES = {
    "endless": (b"", b"x" * BLOCK),
    "flood": (b"", (TICK % b"" + b"\n") * 1000),
    "large-flood": (b"", TICK % (b"x" * 10**5) + b"\n"),
    "blank-flood": (b"", b"\n" * BLOCK),
    "nesting": (DEEP + b"\n", b""),
}
AFTER_START_LINE = {
    "endless": (JSON + b"Content-Length: 99999999999\r\n\r\n", b"x" * BLOCK),
    "endless-chunks": (JSON + CHUNKED + b"\r\n", chunk(b"x" * BLOCK)),
    "endless-compressed": (JSON + CHUNKED + b"Content-Encoding: deflate\r\n\r\n" + chunk(ZLIB_HEADER), chunk(DEFLATED)),
    "endless-event": (EVENTS + b"\r\n", b"data: %s\n" % (b"x" * BLOCK)),
    "endless-head": (b"", b"X-More: %s\r\n" % (b"x" * 1000)),
    "endless-header": (b"X-Long: ", b"x" * BLOCK),
    "endless-trailers": (JSON + CHUNKED + b"\r\n0\r\n", b"X-More: %s\r\n" % (b"x" * 1000)),
    "long-head": (b"X-Long: %s\r\nContent-Length: 0\r\n\r\n" % (b"x" * 5000), b""),
    "tiny-chunks": (JSON + CHUNKED + b"\r\n", chunk(b" ") * 10000),
    "flood": (EVENTS + b"\r\n", b"data: %s\n\n" % (TICK % b"") * 1000),
    "large-flood": (EVENTS + b"\r\n", b"data: %s\n\n" % (TICK % (b"x" * 10**5))),
    "compressed-flood": (EVENTS + b"Content-Encoding: deflate\r\n\r\n" + ZLIB_HEADER, DEFLATED),
    "nesting": (sized(DEEP), b""),
}


def write(stream, once, repeated=b""):
    with contextlib.suppress(OSError):
        for data in itertools.chain([once], itertools.repeat(repeated) if repeated else []):
            stream.write(data)
            stream.flush()


def misdeed(request, misdeeds):
    return misdeeds[os.environ.get("MISDEED") or request["method"].partition("/")[2]]


def answer(request):
    """None where the server misbehaves."""
    method = request.get("method")
    if method in RESULTS or method == "initialize":
        outcome = {"result": RESULTS[method]} if method in RESULTS else {"error": {"code": -32601, "message": "No"}}
        return json.dumps({"jsonrpc": "2.0", "id": request.get("id"), **outcome}).encode()


def serve_stdio():
    for request in map(json.loads, sys.stdin):
        text = answer(request)
        if not text:
            return write(sys.stdout.buffer, *misdeed(request, ON_PIPES))
        write(sys.stdout.buffer, text + b"\n")


def serve_http(port):
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            text = answer(request)
            once, repeated = (sized(text), b"") if text else misdeed(request, AFTER_START_LINE)
            write(self.wfile, b"HTTP/1.1 200 OK\r\n" + once, repeated)

    server = ThreadingHTTPServer(("127.0.0.1", int(port)), Handler)
    print(f"http://127.0.0.1:{server.server_port}/mcp", flush=True)
    server.serve_forever()


def connect(command):
    """The streams to the server and from it."""
    if "argv" in command:
        server = subprocess.Popen(command["argv"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        return server.stdin, server.stdout
    connection = socket.create_connection(("127.0.0.1", urlsplit(command["url"]).port))
    return connection.makefile("wb"), connection.makefile("rb")


def be_client(is_driver=False):
    hello = {"protocol": 1, "name": "unruly", "version": "1", "revisions": ["2026-07-28"]}
    print(json.dumps({**hello, "transports": ["http", "stdio"], "features": []}), flush=True)
    for command in map(json.loads, sys.stdin):
        if command["command"] == "connect":
            is_http, (output, replies) = "url" in command, connect(command)
        elif command.get("method") == "tools/list":
            write(output, POST + sized(LIST) if is_http else LIST)
            replies.readline()
        elif command.get("method") == "tools/call":
            print(json.dumps({"id": command["id"], "unsupported": "tools"}), flush=True)
            continue
        elif "method" in command and is_driver:
            write(sys.stdout.buffer, *misdeed(command, ON_PIPES))
        elif "method" in command:
            once, repeated = misdeed(command, AFTER_START_LINE if is_http else ON_PIPES)
            write(output, POST * is_http + once, repeated)
            replies.readline()
        print(json.dumps({"id": command["id"], "result": RESULTS.get(command.get("method"), {})}), flush=True)


PARTS = {"stdio": serve_stdio, "http": serve_http, "client": be_client, "driver": lambda: be_client(is_driver=True)}
if __name__ == "__main__":
    signal.alarm(LIFETIME)
    PARTS[sys.argv[1]](*sys.argv[2:])
