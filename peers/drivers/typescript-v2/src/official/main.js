// A driver of the official conformance suite's kind: one process for one scenario, which its
// environment names. It stops at the first error, and reports by its exit status.
import { Connection } from "../client/connection.js";
import { behaviourOf } from "./behaviours.js";

const { MCP_CONFORMANCE_SCENARIO, MCP_CONFORMANCE_PROTOCOL_VERSION, MCP_CONFORMANCE_CONTEXT } =
  process.env;
const [url] = process.argv.slice(2);
const context = JSON.parse(MCP_CONFORMANCE_CONTEXT ?? "{}");
const behaviour = behaviourOf(MCP_CONFORMANCE_SCENARIO ?? "", context);
if (!url || !behaviour) {
  console.error(
    url
      ? `unknown scenario: ${MCP_CONFORMANCE_SCENARIO}`
      : "usage: MCP_CONFORMANCE_SCENARIO=NAME official URL",
  );
  process.exit(1);
}

const command = { id: 0, command: "connect", client: "official" };
const mode = MCP_CONFORMANCE_PROTOCOL_VERSION === "2026-07-28" ? "auto" : "legacy";
const connection = new Connection({ ...command, url, mode, ...behaviour.settings }, (event) =>
  console.error(JSON.stringify(event)),
);
try {
  await connection.connect();
  await behaviour.work(
    (method, params) => connection.request({ ...command, method, params }),
    context,
  );
} catch (error) {
  console.error(error);
  process.exitCode = 1;
}
await connection.close();
process.exit();
