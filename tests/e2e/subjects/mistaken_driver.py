"""A driver with one mistake, made of a sound one: mistaken_driver.py MISTAKE DRIVER..."""

import json
import subprocess
import sys
import threading

mistake, *driver = sys.argv[1:]
process = subprocess.Popen(driver, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def forward_commands():
    for command in map(json.loads, sys.stdin):
        if mistake == "drops the arguments":
            command.get("params", {}).pop("arguments", None)
        elif mistake == "has no modes" and "mode" in command:
            command["mode"] = "auto"
        print(json.dumps(command), file=process.stdin, flush=True)
    process.stdin.close()


threading.Thread(target=forward_commands, daemon=True).start()
for said in map(json.loads, process.stdout):
    if mistake == "wraps a result" and "tools" in said.get("result", {}):
        said["result"] = said["result"]["tools"]
    elif mistake == "returns an error" and "error" in said:
        said["result"] = {"error": said.pop("error")}
    elif mistake == "misspells a feature" and "features" in said:
        said["features"].append("Input_Auto")
    elif mistake == "has no modes" and "features" in said:
        said["features"] = [name for name in said["features"] if not name.startswith("mode-")]
    print(json.dumps(said), flush=True)
