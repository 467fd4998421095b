"""A driver that reports the very bytes with which the scripted server answers a request.

The params may hold "head" (extra header lines), "chunked" and "stop" (leave once this text is read).
With an argument it misbehaves instead: see main.
"""

import json
import socket
import sys
from urllib.parse import urlsplit

VERSION = "2026-07-28"
META = {
    "io.modelcontextprotocol/protocolVersion": VERSION,
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": {"name": "sockets", "version": "1"},
}


def say(**members):
    print(json.dumps(members), flush=True)


def compose(method, params):
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": {"_meta": META}})
    head = (
        "POST /mcp HTTP/1.1\r\nConnection: close\r\nAccept: application/json, text/event-stream\r\n"
        "Content-Type: application/json\r\n"
        f"MCP-Protocol-Version: {VERSION}\r\nMcp-Method: {method}\r\n{params.get('head', '')}"
    )
    if params.get("chunked"):
        return f"{head}Transfer-Encoding: chunked\r\n\r\n1\r\n{body[0]}\r\n{len(body) - 1:x}\r\n{body[1:]}\r\n0\r\n\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n{body}"


def exchange(url, method, params):
    text, ending = "", "closed"
    with socket.create_connection((url.hostname, url.port)) as connection:
        connection.sendall(compose(method, params).encode("latin-1"))
        try:
            while params.get("stop", "\0") not in text and (piece := connection.recv(65536)):
                text += piece.decode("latin-1")
        except ConnectionResetError:
            ending = "reset"
    return {"text": text, "ending": ending, "tools": [], "content": []}


def main(mood=None):
    features = ["mode-auto", "mode-legacy", "mode-pin", "listen"] if mood else []
    say(protocol=1, name="sockets", version="1", revisions=[VERSION], transports=["http"], features=features)
    urls = {}
    for line in sys.stdin:
        command = json.loads(line)
        if mood == "deaf":
            continue
        if mood == "complacent" or command["command"] != "request":
            urls[command.get("client")] = urlsplit(command.get("url", ""))
            say(id=command["id"], result={})
        elif command["method"] == "test/die":
            sys.exit("dying on request")
        elif command["method"] != "test/hang":
            result = exchange(urls[command["client"]], command["method"], command["params"])
            say(id=command["id"], **({"error": {"message": "no good"}} if mood == "useless" else {"result": result}))


main(*sys.argv[1:])
