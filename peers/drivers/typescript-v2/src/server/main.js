// The fixture server, in both eras, over stdio or Streamable HTTP.
import { readOptions } from "../../../shared/javascript/hosting.js";
import { buildServer } from "./build.js";

const { port, issuer } = readOptions({ protectable: true });
if (port === undefined) {
  const { serveStdio } = await import("@modelcontextprotocol/server/stdio");
  const served = serveStdio(({ era }) =>
    buildServer(era, { endSubscriptions: () => served.close() }),
  );
} else {
  const { serveHttp } = await import("./http.js");
  await serveHttp(buildServer, port, issuer);
}
