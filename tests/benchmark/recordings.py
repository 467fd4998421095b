"""Recordings of one made-up session, in the layouts that `check` reads. Its messages differ from each other."""

import json
import random

from tests.live import headers_for, lines, request

WORDS = "the quick brown fox jumps over a lazy dog while seven wizards box jugs near the city".split()
COMMON = {"resultType": "complete", "_meta": {"io.modelcontextprotocol/serverInfo": {"name": "made", "version": "1"}}}
CACHED = {"ttlMs": 0, "cacheScope": "public"}
INPUT = {"type": "object", "properties": {"query": {"type": "string"}}, "required": ["query"]}
OUTPUT = {"type": "object", "properties": {"count": {"type": "integer"}}}
TOOLS = [{"name": f"tool_{n}", "inputSchema": INPUT, **({} if n % 4 else {"outputSchema": OUTPUT})} for n in range(12)]


def exchanges(messages):
    """Each request with its response: mostly calls of the listed tools, and some reads and listings."""
    chance = random.Random(1)
    for number in range(messages // 2):
        text, tool = " ".join(chance.choices(WORDS, k=chance.randint(3, 80))), chance.choice(TOOLS)
        if number % 100 == 0:
            asked, result = request("tools/list", number), {"tools": TOOLS, **CACHED}
        elif number % 10 == 0:
            uri = f"file:///{number}.txt"
            asked = request("resources/read", number, uri=uri)
            result = {"contents": [{"uri": uri, "text": text}], **CACHED}
        else:
            asked = request("tools/call", number, name=tool["name"], arguments={"query": text[:30]})
            result = {"structuredContent": {"count": number}} if "outputSchema" in tool else {}
            result["content"] = [{"type": "text", "text": json.dumps({"count": number}) if result else text}]
        yield asked, {"jsonrpc": "2.0", "id": number, "result": {**result, **COMMON}}


def http_messages(asked, response):
    """The sender, the first line, the headers and the body of each."""
    named = {"Mcp-Name": asked["params"]["uri"]} if "uri" in asked["params"] else {}
    yield "client", "POST /mcp HTTP/1.1", {"Host": "localhost", **headers_for(asked), **named}, json.dumps(asked)
    yield "server", "HTTP/1.1 200 OK", {"Content-Type": "application/json"}, json.dumps(response)


def transcript(transport, events):
    yield lines({"seq": 1, "event": "start", "format": 1, "scenario": "proxy", "role": "both", "transport": transport})
    for seq, event in enumerate(events, 2):
        yield lines({"seq": seq, "ms": seq, **event})


def stdio_events(messages):
    yield {"event": "open", "channel": 1, "transport": "stdio"}
    for exchange in exchanges(messages):
        for side, message in zip(("client", "server"), exchange):
            yield {"event": "data", "channel": 1, "from": side, "text": lines(message)}


def http_events(messages):
    for channel, exchange in enumerate(exchanges(messages), 1):
        yield {"event": "open", "channel": channel, "transport": "http", "partial": True}
        for side, start, headers, body in http_messages(*exchange):
            head = "\r\n".join([start, *(f"{name}: {value}" for name, value in headers.items()), "", ""])
            yield {"event": "head", "channel": channel, "from": side, "text": head}
            yield {"event": "data", "channel": channel, "from": side, "text": body}
            yield {"event": "end", "channel": channel, "from": side, "how": "clean"}


def archive_entry(exchange):
    asked, response = (
        ([{"name": name, "value": value} for name, value in headers.items()], {"text": body})
        for _, _, headers, body in http_messages(*exchange)
    )
    return {
        "request": {"method": "POST", "url": "http://localhost/mcp", "headers": asked[0], "postData": asked[1]},
        "response": {"status": 200, "headers": response[0], "content": response[1]},
    }


# Each gives the pieces of a file with that many messages.
LAYOUTS = {
    "a transcript on stdio": lambda messages: transcript("stdio", stdio_events(messages)),
    "a transcript on HTTP": lambda messages: transcript("http", http_events(messages)),
    "JSON Lines": lambda messages: (lines(*exchange) for exchange in exchanges(messages)),
    "a HAR file": lambda messages: [json.dumps({"log": {"entries": list(map(archive_entry, exchanges(messages)))}})],
}
