"""A driver for the official suite, made of one of mcpspar's: official_driver.py QUIRK DRIVER... URL"""

import json
import os
import subprocess
import sys

quirk, *driver, url = sys.argv[1:]
name = os.environ["MCP_CONFORMANCE_SCENARIO"]
context = json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}"))
process = subprocess.Popen(driver, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)


def command(**fields):
    print(json.dumps({"id": 1, "client": "c", **fields}), file=process.stdin, flush=True)
    said = next(said for said in map(json.loads, process.stdout) if said.get("id") == 1 and "event" not in said)
    if "result" not in said and not (quirk == "careless" and fields.get("method") == "tools/call"):
        sys.exit(f"it failed: {said}")
    return said.get("result")


def call(name, arguments=None):
    command(command="request", method="tools/call", params={"name": name, "arguments": arguments or {}})


def connect(**options):
    modern = os.environ["MCP_CONFORMANCE_PROTOCOL_VERSION"] == "2026-07-28"
    command(command="connect", url=url, mode="auto" if modern else "legacy", **options)
    return [tool["name"] for tool in command(command="request", method="tools/list", params={})["tools"]]


if name == "tools_call":
    if "add_numbers" in connect():
        call("add_numbers", {"a": 5, "b": 3})
elif name == "http-custom-headers" and quirk != "basic":
    connect()
    for wanted in context["toolCalls"]:
        call(**wanted)
elif name == "sep-2322-client-request-state":
    answers = {"elicitation/create": {"action": "accept", "content": {"confirmed": True}}}
    connect(capabilities={"elicitation": {}}, answers=answers)
    for tool in ("echo_state", "no_state", "unrelated", "no_result_type"):
        call(f"test_mrtr_{tool}")
elif name.startswith("auth/"):
    code_flow = {"grant": "authorization_code", "redirect_uri": "http://localhost:3000/callback"}
    metadata = {"client_metadata_url": "https://conformance-test.local/client-metadata.json"}
    connect(
        credentials={
            **({"grant": "client_credentials"} if "credentials" in name else code_flow),
            **(context or metadata),
        }
    )
    call("test-tool")
else:
    sys.exit(f"unknown scenario {name}")
command(command="close")
