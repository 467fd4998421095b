"""Stands before a driver, and gives every request but tools/list one outcome, without passing it on.

Usage: unsent_calls.py OUTCOME DRIVER...
"""

import json
import subprocess
import sys

with subprocess.Popen(sys.argv[2:], stdin=subprocess.PIPE, text=True, bufsize=1) as driver:
    for line in sys.stdin:
        command = json.loads(line)
        if command["command"] == "request" and command["method"] != "tools/list":
            print(json.dumps({"id": command["id"], **json.loads(sys.argv[1])}), flush=True)
        else:
            driver.stdin.write(line)
