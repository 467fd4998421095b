// The notes, and the resources and prompts that show them.
import { completable, McpServer, ResourceTemplate } from "@modelcontextprotocol/server";
import { z } from "zod";
import { ownChanges } from "../server/changes.js";
import { fromUser, text } from "../server/content.js";
import { requestState } from "../server/input.js";
import { addTools, tasks } from "./tools.js";

/** @import { Changes } from "../server/changes.js" */

const notes = new Map([
  ["shopping", "Milk and bread"],
  ["birds", "Two sparrows at the feeder"],
]);

/** @param {string} start */
function titles(start) {
  return [...notes.keys()].filter((title) => title.startsWith(start));
}

/** @param {string} title */
function contentOf(title) {
  return { uri: `notes://${title}`, mimeType: "text/plain", text: notes.get(title) ?? "" };
}

/**
 * @param {"legacy" | "modern"} era
 * @param {Partial<Changes>} [elsewhere] what is not announced on this server's own connection
 * @returns {McpServer}
 */
export function buildServer(era, elsewhere) {
  const server = new McpServer(
    { name: "notes", version: "1.0.0" },
    {
      capabilities: { logging: {}, resources: { subscribe: true, listChanged: true } },
      enforceStrictCapabilities: true,
      extensions: [tasks],
      requestState,
    },
  );
  const list = () => ({
    resources: titles("").map((name) => ({ uri: `notes://${name}`, name })),
  });
  server.registerResource(
    "note",
    new ResourceTemplate("notes://{title}", { list, complete: { title: titles } }),
    { mimeType: "text/plain", annotations: { audience: ["user"], priority: 0.5 } },
    (_, { title }) => ({ contents: [contentOf(String(title))] }),
  );
  server.registerPrompt(
    "review",
    { argsSchema: z.object({ title: completable(z.string(), titles) }) },
    ({ title }) =>
      fromUser(text(`Review the note ${title}.`), {
        type: /** @type {const} */ ("resource"),
        resource: contentOf("birds"),
      }),
  );
  addTools(server, notes, { ...ownChanges(server, era), ...elsewhere });
  return server;
}
