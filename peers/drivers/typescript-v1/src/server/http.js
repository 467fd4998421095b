// Streamable HTTP with sessions at /mcp, and HTTP+SSE at /sse.
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { listen, sessionOptions } from "../../../shared/javascript/hosting.js";
import { buildServer } from "./build.js";

/** @import { IncomingMessage, ServerResponse } from "node:http" */

/** @typedef {{ enableDnsRebindingProtection: true, allowedHosts: string[], allowedOrigins: string[] }} Guard */
/** @typedef {(request: IncomingMessage, response: ServerResponse, guard: Guard) => Promise<unknown>} Route */

/** @type {Map<string, StreamableHTTPServerTransport>} */
const sessions = new Map();

/** @type {Map<string, SSEServerTransport>} */
const streams = new Map();

/** @param {ServerResponse} response */
async function refuseSession(response) {
  response.writeHead(404).end("No such session");
}

/** @type {Route} */
async function serveStreamable(request, response, guard) {
  const id = request.headers["mcp-session-id"];
  if (id !== undefined) {
    return sessions.get(String(id))?.handleRequest(request, response) ?? refuseSession(response);
  }
  /** @type {StreamableHTTPServerTransport} */
  const transport = new StreamableHTTPServerTransport({
    ...guard,
    ...sessionOptions(sessions, () => transport),
  });
  await buildServer().connect(transport);
  return transport.handleRequest(request, response);
}

/** @type {Route} */
async function openStream(_, response, guard) {
  const transport = new SSEServerTransport("/messages", response, guard);
  streams.set(transport.sessionId, transport);
  response.on("close", () => streams.delete(transport.sessionId));
  return buildServer().connect(transport);
}

/** @type {Route} */
async function postToStream(request, response) {
  const id = new URLSearchParams(request.url?.split("?")[1]).get("sessionId") ?? "";
  return streams.get(id)?.handlePostMessage(request, response) ?? refuseSession(response);
}

/** @type {Map<string | undefined, [route: Route, onlyVerb?: string]>} */
const ROUTES = new Map([
  ["/mcp", [serveStreamable]],
  ["/sse", [openStream, "GET"]],
  ["/messages", [postToStream, "POST"]],
]);

/** @param {number} port 0 for any */
export function serveHttp(port) {
  return listen(port, (endpoint) => {
    const allowedHosts = [endpoint.host, `localhost:${endpoint.port}`];
    const allowedOrigins = allowedHosts.map((host) => `http://${host}`);
    /** @type {Guard} */
    const guard = { enableDnsRebindingProtection: true, allowedHosts, allowedOrigins };
    return (request, response) => {
      const [route, verb = request.method] = ROUTES.get(request.url?.split("?")[0]) ?? [];
      if (!route) {
        response.writeHead(404).end();
      } else if (verb !== request.method) {
        response.writeHead(405, { allow: verb }).end();
      } else {
        route(request, response, guard).catch((error) => {
          console.error(error);
          response.destroy();
        });
      }
    };
  });
}
