// The fixture server, over stdio, or Streamable HTTP and HTTP+SSE.
import { readOptions } from "../../../shared/javascript/hosting.js";
import { buildServer } from "./build.js";

const { port } = readOptions();
if (port === undefined) {
  const { StdioServerTransport } = await import("@modelcontextprotocol/sdk/server/stdio.js");
  await buildServer().connect(new StdioServerTransport());
} else {
  const { serveHttp } = await import("./http.js");
  await serveHttp(port);
}
