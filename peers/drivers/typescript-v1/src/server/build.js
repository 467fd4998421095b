// Puts the files of fixtures/ together as one SDK server.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { identify, importAll } from "../../../shared/javascript/files.js";

/** @import { ServerOptions } from "@modelcontextprotocol/sdk/server/index.js" */

/**
 * @typedef {object} Fixtures what a file of fixtures/ exports
 * @property {(server: McpServer) => void} add
 * @property {() => ServerOptions} [options] members of a new server's options that no other file gives
 */

const IDENTITY = identify("@modelcontextprotocol/sdk", new URL("../..", import.meta.url));

/** @type {Fixtures[]} */
const FILES = await importAll(new URL("fixtures/", import.meta.url));

/** @returns {McpServer} for one session */
export function buildServer() {
  // Without this, the SDK leaves it to each tool to look at what the client declared.
  const strict = { enforceStrictCapabilities: true };
  const options = Object.assign(strict, ...FILES.map((file) => file.options?.()));
  // The SDK handles logging/setLevel only if it is constructed with that capability.
  options.capabilities = { ...options.capabilities, logging: {} };
  const server = new McpServer(IDENTITY, options);
  for (const { add } of FILES) {
    add(server);
  }
  return server;
}
