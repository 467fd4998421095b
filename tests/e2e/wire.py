"""Builds conversations for `mcpspar check`: JSON Lines for stdio, and HAR entries for HTTP."""

import json

from tests.live import META, MODERN, headers_for

PREFIX = "io.modelcontextprotocol/"
TASKS = {"extensions": {PREFIX + "tasks": {}}}
IDENTITY = {PREFIX + "serverInfo": {"name": "recorded", "version": "1"}}
HINTS = {"ttlMs": 0, "cacheScope": "public"}
ORIGIN = "http://127.0.0.1:9"


def message(number=None, **members):
    return {"jsonrpc": "2.0", **({} if number is None else {"id": number}), **members}


def ask(number, method, declares=None, meta=None, **params):
    """A modern request. In `meta`, None removes a member."""
    whole = {**META, PREFIX + "clientCapabilities": declares or {}, **(meta or {})}
    envelope = {key: value for key, value in whole.items() if value is not None}
    return message(number, method=method, params={**params, "_meta": envelope})


def give(number, **result):
    """A modern result."""
    return message(number, result={"resultType": "complete", "_meta": IDENTITY, **result})


def refuse(number, code, **more):
    return message(number, error={"code": code, "message": "No", **more})


def tell(method, **params):
    return message(method="notifications/" + method, params=params)


def old(number, method, answer=None, **params):
    """A legacy request, and its result if there is one."""
    request = message(number, method=method, params=params)
    return [request] if answer is None else [request, message(number, result=answer)]


def discovery(**capabilities):
    found = give("d", supportedVersions=[MODERN], capabilities=capabilities, **HINTS)
    return [ask("d", "server/discover"), found]


def handshake(client=None, **capabilities):
    identity, version = {"name": "recorded", "version": "1"}, {"protocolVersion": "2025-11-25"}
    answer = {**version, "capabilities": capabilities, "serverInfo": identity}
    greeting = old("i", "initialize", answer, **version, capabilities=client or {}, clientInfo=identity)
    return [*greeting, message(method="notifications/initialized")]


def entry(verb, url, headers=None, body=None, status=200, answer=None, answer_headers=None):
    def pairs(fields):
        return [{"name": name, "value": value} for name, value in fields.items() if value is not None]

    kind = {} if answer is None else {"Content-Type": "application/json"}
    text = "" if answer is None else json.dumps(answer)
    request = {"method": verb, "url": url, "headers": pairs(headers or {})}
    response = {"status": status, "headers": pairs({**kind, **(answer_headers or {})}), "content": {"text": text}}
    return {"request": {**request, **({"postData": {"text": body}} if body else {})}, "response": response}


def exchange(request, answer=None, status=None, headers=None, answer_headers=None):
    """One POST to the endpoint. In `headers`, None removes one."""
    status = status or (200 if answer else 202)
    all_headers = {**headers_for(request), **(headers or {})}
    return entry("POST", ORIGIN + "/mcp", all_headers, json.dumps(request), status, answer, answer_headers)


def recording(items):
    if "request" in items[0]:
        return json.dumps({"log": {"version": "1.2", "entries": items}})
    return "".join(json.dumps(item) + "\n" for item in items)
