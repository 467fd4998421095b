// Puts the files of fixtures/ together as one SDK server.
import { McpServer } from "@modelcontextprotocol/server";
import { identify, importAll } from "../../../shared/javascript/files.js";
import { ownChanges } from "./changes.js";

/** @import { Changes } from "./changes.js" */

/**
 * @typedef {object} Fixtures what a file of fixtures/ exports
 * @property {(server: McpServer, changes: Changes) => void} add
 * @property {ConstructorParameters<typeof McpServer>[1]} [options] members of the server's options that no other file gives
 */

const IDENTITY = identify("@modelcontextprotocol/server", new URL("../..", import.meta.url));

/** @type {Fixtures[]} */
const FILES = await importAll(new URL("fixtures/", import.meta.url));

/**
 * @param {"legacy" | "modern"} era
 * @param {Partial<Changes>} [elsewhere] what is not announced on this server's own connection
 * @returns {McpServer}
 */
export function buildServer(era, elsewhere) {
  const capabilities = { logging: {}, resources: { subscribe: true, listChanged: true } };
  // Without enforceStrictCapabilities, the SDK leaves it to each tool to look at what the client declared.
  const usual = { capabilities, enforceStrictCapabilities: true };
  const server = new McpServer(
    IDENTITY,
    Object.assign(usual, ...FILES.map(({ options }) => options)),
  );
  const changes = { ...ownChanges(server, era), ...elsewhere };
  for (const { add } of FILES) {
    add(server, changes);
  }
  return server;
}
