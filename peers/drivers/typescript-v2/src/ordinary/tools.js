// The tools of the server that keeps notes.
import { setTimeout as sleep } from "node:timers/promises";
import { acceptedContent, inputRequired } from "@modelcontextprotocol/server";
import { declaresTasksExtension } from "@modelcontextprotocol/server/ext/tasks";
import { z } from "zod";
import { form, saying } from "../server/content.js";
import { ROOTS, sample, stateful, stateless } from "../server/input.js";
import { inMemoryTasks } from "../server/tasks.js";

/** @import { McpServer } from "@modelcontextprotocol/server" */
/** @import { Changes } from "../server/changes.js" */

const { tasks, asTask } = inMemoryTasks();
export { tasks };

const READS = { readOnlyHint: true };
const TITLE = z.object({ title: z.string() });
const NOTE = TITLE.extend({ text: z.string() });
const SURE = inputRequired.elicit(form("sure", "boolean"));
const SIGN_IN = inputRequired.elicitUrl({ message: "Sign in", url: "https://notes.example/link" });

const sharing = stateful({ recipient: inputRequired.elicit(form("recipient")) });
const publishing = stateful({ sure: SURE });

/**
 * @param {McpServer} server
 * @param {Map<string, string>} notes
 */
function addReading(server, notes) {
  server.registerTool(
    "search",
    {
      inputSchema: z.object({ words: z.string(), most: z.int().min(1).optional() }),
      outputSchema: z.object({ titles: z.array(z.string()) }),
      annotations: READS,
    },
    ({ words, most }) => {
      const found = [...notes].filter(([, body]) => body.includes(words)).slice(0, most);
      const structuredContent = { titles: found.map(([title]) => title) };
      return { ...saying(JSON.stringify(structuredContent)), structuredContent };
    },
  );
  server.registerTool("open", { inputSchema: TITLE, annotations: READS }, ({ title }) =>
    notes.has(title)
      ? {
          content: [
            {
              type: "resource",
              resource: { uri: `notes://${title}`, text: notes.get(title) ?? "" },
            },
          ],
        }
      : { ...saying(`There is no note ${title}.`), isError: true },
  );
  server.registerTool("reindex", {}, async ({ mcpReq }) => {
    const progressToken = mcpReq._meta?.progressToken;
    for (const progress of progressToken === undefined ? [] : [1, 2, 3]) {
      await mcpReq.notify({
        method: "notifications/progress",
        params: { progressToken, progress, total: 3 },
      });
    }
    await mcpReq.log("info", `Indexed ${notes.size} notes`);
    return saying("The index is up to date.");
  });
  server.registerTool("export", {}, ({ mcpReq }) =>
    sleep(600, saying(JSON.stringify([...notes])), { signal: mcpReq.signal }),
  );
}

/** @param {McpServer} server */
function addAsking(server) {
  server.registerTool("share", { inputSchema: TITLE }, (_, context) => sharing(context));
  server.registerTool("publish", { inputSchema: TITLE }, (_, context) => publishing(context));
  server.registerTool("summarize", {}, stateless({ summary: sample("Summarize my notes.") }));
  server.registerTool("find_folders", {}, stateless({ folders: ROOTS }));
  server.registerTool("link_account", {}, stateless({ visit: SIGN_IN }));
  server.registerTool("back_up", {}, (context) => {
    /** @param {{ signal: AbortSignal }} owner */
    const work = ({ signal }) => sleep(400, saying("Backed up."), { signal });
    return declaresTasksExtension(context) ? asTask(context, work) : work(context.mcpReq);
  });
  server.registerTool(
    "restore",
    { inputSchema: z.object({ day: z.string() }) },
    ({ day }, context) =>
      asTask(context, async (handle) => {
        if (day !== "today") {
          return { ...saying(`There is no backup of ${day}.`), isError: true };
        }
        const answer = acceptedContent(await handle.requireInput({ sure: SURE }), "sure");
        return saying(answer?.sure ? "Restored." : "Left as it was.");
      }),
  );
}

/**
 * @param {McpServer} server
 * @param {Map<string, string>} notes
 * @param {Changes} changes
 */
export function addTools(server, notes, changes) {
  addReading(server, notes);
  addAsking(server);
  server.registerTool("write", { inputSchema: NOTE }, ({ title, text }) => {
    const isNew = !notes.has(title);
    notes.set(title, text);
    if (isNew) {
      changes.resourcesChanged();
    } else {
      changes.resourceUpdated(`notes://${title}`);
    }
    return saying(`Wrote ${title}.`);
  });
  server.registerTool("delete", { inputSchema: TITLE }, ({ title }) => {
    notes.delete(title);
    changes.resourcesChanged();
    return saying(`Deleted ${title}.`);
  });
}
