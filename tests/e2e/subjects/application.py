"""A program with no driver, made of one that has: application.py QUIRK,... DRIVER... URL_OR_COMMAND

It lists the tools, calls each, and stops at the first error, unless a quirk says otherwise.
"""

import contextlib
import http.client
import json
import subprocess
import sys
import time

quirks, *driver, target = sys.argv[1:]
quirks = quirks.split(",")
process = subprocess.Popen(driver, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
reports = (said for said in map(json.loads, process.stdout) if "id" in said and "event" not in said)
errors = []


def commands(*all_fields):
    for number, fields in enumerate(all_fields):
        print(json.dumps({"id": number, "client": "c", **fields}), file=process.stdin, flush=True)
    outcomes = [next(reports) for _ in all_fields]
    errors.extend(said for said in outcomes if "result" not in said or said["result"].get("isError"))
    is_call = all_fields[0].get("method") == "tools/call"
    if errors and "heedless" not in quirks and not ({"careless", "tallies"} & set(quirks) and is_call):
        sys.exit(f"it failed: {errors}")
    return outcomes[0].get("result", {})


def request(method, **params):
    return {"command": "request", "method": method, "params": params}


def call(name):
    return request("tools/call", name=name, arguments={})


def work():
    if "one-call" in quirks:
        return commands(call("forecast"))
    calls = [call(tool["name"]) for tool in commands(request("tools/list")).get("tools", [])]
    if "heedless" in quirks:
        commands(request("prompts/list"))
    if "at-once" in quirks:
        return commands(*calls)
    for one in [] if "only-lists" in quirks else calls[:1] if "first-tool" in quirks else calls:
        if "connects-for-each" in quirks:
            commands({"command": "close"})
            connect()
        commands(one)


def connect():
    mode = "legacy" if "legacy" in quirks else "2026-07-28" if "modern" in quirks else "auto"
    address = {"url": target} if target.startswith("http") else {"argv": [target]}
    if "sniffs" in quirks:
        with contextlib.closing(http.client.HTTPConnection(target.split("/")[2])) as connection:
            connection.request("GET", "/mcp", headers={"Accept": "application/json"})
            connection.getresponse()
    answering = {"capabilities": {"elicitation": {}}, "answers": {"elicitation/create": {"action": "decline"}}}
    if not commands({"command": "connect", "mode": mode, **address, **answering}):
        sys.exit()


connect()
work()
while "stays" in quirks:
    time.sleep(0.02 if "polls" in quirks else 1000)
    work()
has_failed = errors and "tallies" in quirks
errors.clear()
commands({"command": "close"})
sys.exit(1 if has_failed else 0)
