// One endpoint for both eras: stateless for modern requests, and a session for each legacy client.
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
import { listen, sessionOptions } from "../../../shared/javascript/hosting.js";
import { buildServer } from "./build.js";

/** @import { ServerResponse } from "node:http" */
/** @import { NodeServerResponseLike } from "@modelcontextprotocol/node" */
/** @import { AuthInfo, McpHttpHandler } from "@modelcontextprotocol/server" */

/** @typedef {(request: Request, caller?: { authInfo: AuthInfo }) => Promise<Response>} Handler */

/** @type {Map<string, WebStandardStreamableHTTPServerTransport>} */
const sessions = new Map();

/** @type {McpHttpHandler} */
const modern = createMcpHandler(() => buildServer("modern", modern.notify), { legacy: "reject" });

/** @type {Handler} */
async function serveLegacy(request, caller) {
  const id = request.headers.get("mcp-session-id");
  if (id !== null) {
    return (
      sessions.get(id)?.handleRequest(request, caller) ??
      new Response("No such session", { status: 404 })
    );
  }
  /** @type {WebStandardStreamableHTTPServerTransport} */
  const transport = new WebStandardStreamableHTTPServerTransport(
    sessionOptions(sessions, () => transport),
  );
  await buildServer("legacy").connect(transport);
  return transport.handleRequest(request, caller);
}

/** @type {Handler} */
async function serveMcp(request, caller) {
  if (new URL(request.url).pathname !== "/mcp") {
    return new Response(null, { status: 404 });
  }
  return (await isLegacyRequest(request))
    ? serveLegacy(request, caller)
    : modern.fetch(request, caller);
}

/**
 * toNodeHandler holds a response's head back until there is a body, which a standalone stream may
 * never have. The SDK's own transport for Node.js sends it at once, and so does this.
 * @param {ServerResponse} response
 * @returns {NodeServerResponseLike}
 */
function withEagerHead(response) {
  return {
    writeHead: (status, headers) => response.writeHead(status, headers).flushHeaders(),
    write: (chunk) => response.write(chunk),
    end: (chunk) => response.end(chunk),
    on: (event, listener) => response.on(event, listener),
  };
}

/**
 * @param {number} port 0 for any
 * @param {string} [issuer] whose tokens to demand
 */
export async function serveHttp(port, issuer) {
  const guards = [localhostHostValidation(), localhostOriginValidation()];
  const protection = issuer && (await import("./protection.js"));
  await listen(port, (endpoint) => {
    const handler = protection ? protection.protect(serveMcp, endpoint, issuer) : serveMcp;
    const serve = toNodeHandler({ fetch: (request) => handler(request) });
    return (request, response) => {
      if (guards.every((allows) => allows(request, response))) {
        serve(request, request.method === "GET" ? withEagerHead(response) : response);
      }
    };
  });
}
