// The fixtures that the servers of both SDKs register in the same way. `server` is an `McpServer`.
import { setTimeout as sleep } from "node:timers/promises";
import { FIXED, saying } from "./content.js";

const LONGEST_RUN_MS = 30000;

/** @type {Map<string, string>} the state of each slow run, whichever session or request began it */
const runs = new Map();

/** @returns {never} */
function fail() {
  throw new Error("This fixture always fails");
}

/** @param {any} server */
export function addPlainTools(server) {
  for (const [name, { description, result }] of Object.entries(FIXED.tools)) {
    server.registerTool(name, { description }, () => result);
  }
  // The SDKs list everything on one page.
  for (const name of ["test_first_page", "test_last_page"]) {
    server.registerTool(name, { description: "Marks an end of the listing" }, () => saying(name));
  }
  server.registerTool("test_resource_link", { description: "Returns a link" }, () => ({
    content: [{ type: "resource_link", uri: "test://static-text", name: "static-text" }],
  }));
}

/** @param {any} server */
export function addPlainPrompts(server) {
  for (const [name, { description, messages }] of Object.entries(FIXED.prompts)) {
    server.registerPrompt(name, { description }, () => ({ messages }));
  }
  server.registerPrompt("test_unrenderable_prompt", { description: "Always fails" }, fail);
}

/**
 * @param {any} server
 * @param {new (template: string, callbacks: { list: undefined }) => object} ResourceTemplate
 */
export function addResources(server, ResourceTemplate) {
  for (const [name, content] of Object.entries(FIXED.resources)) {
    const uri = `test://${name}`;
    const details = { description: "A fixed resource", mimeType: content.mimeType };
    server.registerResource(name, uri, details, () => ({ contents: [{ uri, ...content }] }));
  }
  server.registerResource(
    "unreadable",
    new ResourceTemplate("test://unreadable/{id}", { list: undefined }),
    { description: "Always fails" },
    fail,
  );
  server.registerResource(
    "template",
    new ResourceTemplate("test://template/{id}/data", { list: undefined }),
    { description: "Repeats its id", mimeType: "application/json" },
    (/** @type {URL} */ { href }, /** @type {{ id: string }} */ { id }) => ({
      contents: [{ uri: href, mimeType: "application/json", text: JSON.stringify({ id }) }],
    }),
  );
}

/**
 * The work of test_slow_tool, which counts as running from this call on.
 * @param {string} key
 * @param {AbortSignal} signal
 */
export async function runSlowly(key, signal) {
  runs.set(key, "running");
  const state = await sleep(LONGEST_RUN_MS, "finished", { signal, ref: false }).catch(
    () => "stopped",
  );
  runs.set(key, state);
  return saying(state);
}

/** @param {{ key: string }} run */
export function tellState({ key }) {
  return saying(runs.get(key) ?? "unknown");
}
