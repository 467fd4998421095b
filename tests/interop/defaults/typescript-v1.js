import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { createRequire } from "node:module";

const load = createRequire(new URL("../../../peers/drivers/typescript-v1/", import.meta.url));
const sdk = (path) => load(`@modelcontextprotocol/sdk/${path}.js`);
const { z } = load("zod");
const [variant, port] = process.argv.slice(2);

let protection = {};
if (variant === "mended") {
  const { SUPPORTED_PROTOCOL_VERSIONS } = sdk("types");
  SUPPORTED_PROTOCOL_VERSIONS.splice(SUPPORTED_PROTOCOL_VERSIONS.indexOf("2025-03-26"), 1);
  protection = {
    enableDnsRebindingProtection: true,
    allowedHosts: [`127.0.0.1:${port}`],
    allowedOrigins: [`http://127.0.0.1:${port}`],
  };
}

function build() {
  const { McpServer } = sdk("server/mcp");
  const server = new McpServer({ name: "least", version: "1" }, { capabilities: { logging: {} } });
  server.registerTool("echo", { inputSchema: { text: z.string() } }, ({ text }) => ({
    content: [{ type: "text", text }],
  }));
  server.registerResource("note", "test://note", {}, ({ href }) => ({
    contents: [{ uri: href, text: "A note" }],
  }));
  return server;
}

const sessions = new Map();

async function serve(request, response) {
  let transport = sessions.get(request.headers["mcp-session-id"]);
  if (!transport) {
    const { StreamableHTTPServerTransport } = sdk("server/streamableHttp");
    transport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => sessions.set(id, transport),
      ...protection,
    });
    await build().connect(transport);
  }
  await transport.handleRequest(request, response);
}

if (port) {
  createServer(serve).listen(Number(port), "127.0.0.1");
} else {
  const { StdioServerTransport } = sdk("server/stdio");
  await build().connect(new StdioServerTransport());
}
