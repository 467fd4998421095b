// The fixture server, in both eras, over stdio or Streamable HTTP.
import { parseArgs } from "node:util";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { buildServer } from "./build.js";

const USAGE = "usage: server --stdio | --port N";

/** @returns {{ stdio?: boolean, port?: string }} */
function readOptions() {
  try {
    return parseArgs({ options: { stdio: { type: "boolean" }, port: { type: "string" } } }).values;
  } catch (error) {
    console.error(/** @type {Error} */ (error).message);
    return {};
  }
}

const { stdio, port } = readOptions();
if (stdio && port === undefined) {
  const served = serveStdio(({ era }) =>
    buildServer(era, { endSubscriptions: () => served.close() }),
  );
} else if (!stdio && /^\d+$/.test(port ?? "")) {
  const { serveHttp } = await import("./http.js");
  serveHttp(Number(port));
} else {
  console.error(USAGE);
  process.exitCode = 2;
}
