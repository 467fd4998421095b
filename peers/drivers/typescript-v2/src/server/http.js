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

/** @import { AuthInfo, McpHttpHandler } from "@modelcontextprotocol/server" */

/** @typedef {(request: Request, caller?: { authInfo: AuthInfo }) => Promise<Response>} Handler */

/** @typedef {typeof import("./build.js").buildServer} Builder */

/** @type {Map<string, WebStandardStreamableHTTPServerTransport>} */
const sessions = new Map();

/** @type {(buildServer: Builder, ...rest: Parameters<Handler>) => Promise<Response>} */
async function serveLegacy(buildServer, request, caller) {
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

/**
 * toNodeHandler sends a response's head, and notices a disconnection, only with the next piece of the
 * body, which a session's stream may never have. The SDK's own transport for Node.js does both at once.
 * @param {Response} response
 * @param {Request} request
 * @returns {Response}
 */
function asLongLived(response, { signal }) {
  const eager = new TransformStream({ start: (stream) => stream.enqueue(new Uint8Array()) });
  return new Response(response.body?.pipeThrough(eager, { signal }), response);
}

/**
 * @param {Builder} buildServer
 * @returns {Handler}
 */
function handlerOf(buildServer) {
  /** @type {McpHttpHandler} */
  const modern = createMcpHandler(() => buildServer("modern", modern.notify), { legacy: "reject" });
  return async (request, caller) => {
    if (new URL(request.url).pathname !== "/mcp") {
      return new Response(null, { status: 404 });
    }
    return (await isLegacyRequest(request))
      ? asLongLived(await serveLegacy(buildServer, request, caller), request)
      : modern.fetch(request, caller);
  };
}

/**
 * @param {Builder} buildServer
 * @param {number} port 0 for any
 * @param {string} [issuer] whose tokens to demand
 */
export async function serveHttp(buildServer, port, issuer) {
  const serveMcp = handlerOf(buildServer);
  const guards = [localhostHostValidation(), localhostOriginValidation()];
  const protection = issuer && (await import("./protection.js"));
  await listen(port, (endpoint) => {
    const handler = protection ? protection.protect(serveMcp, endpoint, issuer) : serveMcp;
    const serve = toNodeHandler({ fetch: (request) => handler(request) });
    return (request, response) => {
      if (guards.every((allows) => allows(request, response))) {
        serve(request, response);
      }
    };
  });
}
