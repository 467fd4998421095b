// A user's tests, some of which are meant to fail. tests/e2e/test_package_plugins.py runs them.
import assert from "node:assert";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { conformanceTests, programPath, requirement, serve } from "mcpspar";
import { test } from "./runner.js";

const META = {
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientCapabilities": {},
  "io.modelcontextprotocol/clientInfo": { name: "mine", version: "1" },
};

function request(method, _meta = META) {
  return JSON.stringify({ jsonrpc: "2.0", id: method, method, params: { _meta } }) + "\n";
}

async function post(url, method, meta) {
  const headers = {
    Accept: "application/json, text/event-stream",
    "Content-Type": "application/json",
    "MCP-Protocol-Version": "2026-07-28",
    "Mcp-Method": method,
  };
  return (await fetch(url, { method: "POST", headers, body: request(method, meta) })).text();
}

async function ask({ command, args }) {
  const child = spawn(command, args);
  child.stdin.write(request("tools/list"));
  await once(child.stdout, "data");
  return child;
}

test("mock", async (t) => {
  const { url } = await serve(t, "mock.lua", { strict: true, out: "kept" });
  assert.match(await post(url, "tools/list"), /weather/);
});

test("scenario", async () => {
  const server = await serve(null, "client/lifecycle/discover/modern-server");
  await post(server.url, "server/discover");
  await post(server.url, "tools/list");
  await server.finish();
});

test("stdio", async (t) => {
  const { command, args } = await serve(t, "mock.lua", { stdio: true });
  spawnSync(command, args, { input: "" });
  const { stdout } = spawnSync(command, args, { input: request("tools/list"), cwd: "/" });
  assert.match(String(stdout), /weather/);
});

test("stdio_left_open", async (t) => {
  await ask(await serve(t, undefined, { stdio: true }));
});

test("bad_request", async (t) => {
  await post((await serve(t)).url, "tools/list", {});
});

test("bad_request_in_an_earlier_process", async (t) => {
  const { command, args } = await serve(t, undefined, { stdio: true });
  for (const meta of [{}, META]) spawnSync(command, args, { input: request("tools/list", meta) });
});

test("no_traffic", async (t) => {
  await serve(t);
});

test("never_started", async (t) => {
  await serve(t, undefined, { stdio: true });
});

test("killed", async (t) => {
  const child = await ask(await serve(t, undefined, { stdio: true }));
  child.kill("SIGKILL");
  await once(child, "exit");
});

test("unknown_scenario", async (t) => {
  await serve(t, "client/lifecycle/discovr");
});

test(`passes ${requirement("caching:hints:one-scope-for-all-pages")}`, () => {});

test(`fails in colour ${requirement("caching:hints:present")}`, () => {
  throw new Error('\x1b[31m"red" <-- & -->\x1b[0m');
});

test.skip(`is skipped ${requirement("lifecycle:discover:answered")}`, () => {});

conformanceTests(
  test,
  "server",
  {
    scenario: "server/lifecycle/discover",
    requirement: ["lifecycle", "caching"],
    circumstances: "none",
  },
  async () => ({ command: `exec "${programPath()}" internal reference server "has no discovery"` }),
);
