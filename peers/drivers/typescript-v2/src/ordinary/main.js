// A server with no fixtures, which keeps notes in memory. tools.yml has its tests and its stand-ins.
import { readOptions } from "../../../shared/javascript/hosting.js";
import { buildServer } from "./server.js";

const { port } = readOptions({ protectable: false });
if (port === undefined) {
  const { serveStdio } = await import("@modelcontextprotocol/server/stdio");
  serveStdio(({ era }) => buildServer(era));
} else {
  const { serveHttp } = await import("../server/http.js");
  await serveHttp(buildServer, port);
}
