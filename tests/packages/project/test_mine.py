"""A user's tests, some of which are meant to fail. tests/e2e/test_package_plugins.py runs them."""

import json
import subprocess
import urllib.error
import urllib.request

import pytest

import mcpspar

META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
    "io.modelcontextprotocol/clientInfo": {"name": "mine", "version": "1"},
}
NARROW = {"scenario": "server/lifecycle/discover", "requirement": ["lifecycle", "caching"], "circumstances": "none"}


def request(method, meta=META):
    return json.dumps({"jsonrpc": "2.0", "id": method, "method": method, "params": {"_meta": meta}}).encode() + b"\n"


def post(url, method, meta=META):
    headers = {"Accept": "application/json, text/event-stream", "Content-Type": "application/json"}
    headers.update({"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": method})
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    try:
        with opener.open(urllib.request.Request(url, request(method, meta), headers)) as response:
            return response.read().decode()
    except urllib.error.HTTPError as refusal:
        refusal.close()


def ask(server):
    process = subprocess.Popen(server.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
    process.stdin.write(request("tools/list"))
    assert b"tools" in process.stdout.readline()
    return process


@pytest.mark.requirement("caching:hints:one-scope-for-all-pages")
def test_mock(mcpspar_serve):
    assert "weather" in post(mcpspar_serve("mock.lua", strict=True, out="kept").url, "tools/list")


def test_scenario():
    with mcpspar.serve("client/lifecycle/discover/modern-server") as server:
        post(server.url, "server/discover")
        post(server.url, "tools/list")


def test_stdio(mcpspar_serve):
    command = mcpspar_serve("mock.lua", stdio=True).command
    subprocess.run(command, input=b"")
    assert b"weather" in subprocess.check_output(command, input=request("tools/list"), cwd="/")


def test_stdio_left_open(mcpspar_serve):
    server = mcpspar_serve(stdio=True)
    with ask(server):
        server.finish()


@pytest.mark.requirement("caching:hints:present")
def test_bad_request(mcpspar_serve):
    post(mcpspar_serve().url, "tools/list", meta={})


@pytest.fixture
def url(mcpspar_serve):
    url = mcpspar_serve().url
    yield url
    post(url, "prompts/list", meta={})


def test_bad_request_of_a_fixture(url):
    post(url, "tools/list")


def test_bad_request_in_an_earlier_process(mcpspar_serve):
    command = mcpspar_serve(stdio=True).command
    for meta in ({}, META):
        subprocess.run(command, input=request("tools/list", meta))


def test_no_traffic(mcpspar_serve):
    mcpspar_serve()


def test_never_started(mcpspar_serve):
    mcpspar_serve(stdio=True)


def test_killed(mcpspar_serve):
    with ask(mcpspar_serve(stdio=True)) as process:
        process.kill()


def test_unknown_scenario(mcpspar_serve):
    mcpspar_serve("client/lifecycle/discovr")


@pytest.mark.requirement("lifecycle:discover:answered")
@pytest.mark.skip
def test_skipped():
    raise AssertionError


@pytest.fixture
def subject():
    return {"command": 'exec "$MCPSPAR" internal reference server'}


test_server = mcpspar.conformance_tests(
    "server", command=[mcpspar.program_path(), "internal", "reference", "server", "has no discovery"], **NARROW
)
test_of_a_fixture = mcpspar.conformance_tests("server", fixture="subject", **NARROW)
