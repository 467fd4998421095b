// One endpoint for both eras: stateless for modern requests, and a session for each legacy client.
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import {
  localhostHostValidation,
  localhostOriginValidation,
  toNodeHandler,
} from "@modelcontextprotocol/node";
import {
  createMcpHandler,
  isLegacyRequest,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import { buildServer } from "./build.js";

/** @import { AddressInfo } from "node:net" */
/** @import { EventStore, JSONRPCMessage, McpHttpHandler } from "@modelcontextprotocol/server" */

const RECONNECT_AFTER_MS = 100;

/** @returns {EventStore} one session's events, for a client that resumes a stream */
function newEventStore() {
  /** @type {{ stream: string, message: JSONRPCMessage }[]} */
  const events = [];
  return {
    storeEvent: async (stream, message) => String(events.push({ stream, message })),
    getStreamIdForEventId: async (id) => events[Number(id) - 1]?.stream,
    async replayEventsAfter(id, { send }) {
      const { stream } = events[Number(id) - 1];
      for (let index = Number(id); index < events.length; index++) {
        if (events[index].stream === stream && "jsonrpc" in events[index].message) {
          await send(String(index + 1), events[index].message);
        }
      }
      return stream;
    },
  };
}

/** @type {Map<string, WebStandardStreamableHTTPServerTransport>} */
const sessions = new Map();

/**
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function serveLegacy(request) {
  const id = request.headers.get("mcp-session-id");
  if (id !== null) {
    return (
      sessions.get(id)?.handleRequest(request) ?? new Response("No such session", { status: 404 })
    );
  }
  const transport = new WebStandardStreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    eventStore: newEventStore(),
    retryInterval: RECONNECT_AFTER_MS,
    onsessioninitialized: (created) => void sessions.set(created, transport),
    onsessionclosed: (closed) => void sessions.delete(closed),
  });
  await buildServer("legacy").connect(transport);
  return transport.handleRequest(request);
}

/** @param {number} port 0 for any */
export function serveHttp(port) {
  /** @type {McpHttpHandler} */
  const modern = createMcpHandler(() => buildServer("modern", modern.notify), { legacy: "reject" });
  const serve = toNodeHandler({
    fetch: async (request) =>
      (await isLegacyRequest(request)) ? serveLegacy(request) : modern.fetch(request),
  });
  const guards = [localhostHostValidation(), localhostOriginValidation()];
  const listener = createServer((request, response) => {
    if (request.url?.split("?")[0] !== "/mcp") {
      response.writeHead(404).end();
    } else if (guards.every((allows) => allows(request, response))) {
      serve(request, response);
    }
  });
  listener.listen(port, "127.0.0.1", () => {
    const bound = /** @type {AddressInfo} */ (listener.address());
    console.error(`listening at http://127.0.0.1:${bound.port}/mcp`);
  });
}
