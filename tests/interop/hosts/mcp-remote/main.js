// mcp-remote, behind a stdio client that calls each tool and stops at the first error.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";

// It would bring the tokens of one scenario to the next.
const store = mkdtempSync(`${tmpdir()}/mcp-remote-`);
const options = ["--allow-http", "--transport", "http-only", "--protocol", "auto"];
const bridge = spawn(
  process.execPath,
  [`${import.meta.dirname}/node_modules/.bin/mcp-remote`, process.argv[2], ...options],
  {
    env: { ...process.env, MCP_REMOTE_CONFIG_DIR: store },
    stdio: ["pipe", "pipe", "inherit"],
  },
);
process
  .on("exit", () => rmSync(store, { recursive: true, force: true }))
  .on("SIGTERM", () => process.exit(1));
const lines = createInterface(bridge.stdout)[Symbol.asyncIterator]();
const send = (message) => bridge.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
let lastId = 0;

async function request(method, params) {
  send({ id: ++lastId, method, params });
  for (;;) {
    const message = JSON.parse((await lines.next()).value);
    if (message.method && "id" in message) {
      const refusal = { error: { code: -32601, message: "Method not found" } };
      send({ id: message.id, ...(message.method === "ping" ? { result: {} } : refusal) });
    } else if (message.id === lastId) {
      if (message.error) throw new Error(message.error.message);
      return message.result;
    }
  }
}

try {
  await request("initialize", {
    protocolVersion: "2025-11-25",
    capabilities: {},
    clientInfo: { name: "application", version: "1" },
  });
  send({ method: "notifications/initialized" });
  for (const { name } of (await request("tools/list", {})).tools) {
    await request("tools/call", { name, arguments: {} });
  }
} catch (error) {
  console.error(error);
  process.exitCode = 1;
}
bridge.stdin.end();
