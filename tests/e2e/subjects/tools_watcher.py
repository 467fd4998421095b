"""A host on stdio that watches only the tools, and by default never exits: tools_watcher.py QUIRK COMMAND"""

import itertools
import json
import subprocess
import sys
import time

quirk, command = sys.argv[1:]
META = {"protocolVersion": "2026-07-28", "clientCapabilities": {}, "clientInfo": {"name": "watcher", "version": "1"}}
ids = itertools.count()


def send(server, method, **params):
    meta = {f"io.modelcontextprotocol/{key}": value for key, value in META.items()}
    message = {"jsonrpc": "2.0", "id": next(ids), "method": method, "params": {**params, "_meta": meta}}
    print(json.dumps(message), file=server.stdin, flush=True)
    return message["id"]


def watch(server, is_first):
    """Returns whether it is worth listening again."""
    listen = send(server, "subscriptions/listen", notifications={"toolsListChanged": True})
    for message in map(json.loads, server.stdout):
        if message.get("id") == listen:
            return "error" not in message
        is_change = message.get("method", "").endswith("list_changed")
        if is_change or "method" in message and (is_first or quirk != "forgetful"):
            send(server, "tools/list")
            if quirk == "leaves":
                time.sleep(1)
                sys.exit()
    return True


for attempt in itertools.count():
    with subprocess.Popen([command], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        goes_on = watch(process, attempt == 0)
    time.sleep(0.1 if goes_on else 1000)
