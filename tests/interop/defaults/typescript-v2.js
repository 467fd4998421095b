import { createServer } from "node:http";
import { createRequire } from "node:module";

const load = createRequire(new URL("../../../peers/drivers/typescript-v2/", import.meta.url));
const { createMcpHandler, McpServer } = load("@modelcontextprotocol/server");
const [variant, port] = process.argv.slice(2);
const isMended = variant === "mended";

function build() {
  const supportedProtocolVersions = ["2026-07-28", "2025-11-25", "2025-06-18", "2024-11-05"];
  const options = isMended ? { supportedProtocolVersions } : {};
  const server = new McpServer({ name: "least", version: "1" }, options);
  server.registerTool("greet", {}, () => ({ content: [{ type: "text", text: "Hello" }] }));
  server.registerResource("note", "test://note", {}, ({ href }) => ({
    contents: [{ uri: href, text: "A note" }],
  }));
  return server;
}

if (port) {
  const node = load("@modelcontextprotocol/node");
  const guards = isMended ? [node.localhostHostValidation(), node.localhostOriginValidation()] : [];
  const serve = node.toNodeHandler(createMcpHandler(build));
  createServer((request, response) => {
    if (guards.every((allows) => allows(request, response))) serve(request, response);
  }).listen(Number(port), "127.0.0.1");
} else {
  load("@modelcontextprotocol/server/stdio").serveStdio(build);
}
