// What a fixture server needs around its SDK: a command line, a listener and sessions.
import { randomUUID } from "node:crypto";
import { parseArgs } from "node:util";

/** @import { RequestListener } from "node:http" */
/** @import { AddressInfo } from "node:net" */

const RECONNECT_AFTER_MS = 100;

/**
 * Ends the process if the command line is wrong.
 * @param {{ protectable?: boolean }} [server] whether it takes --issuer
 * @returns {{ port?: number, issuer?: string }} no port means stdio
 */
export function readOptions({ protectable } = {}) {
  try {
    const { stdio, port, issuer } = parseArgs({
      options: { stdio: { type: "boolean" }, port: { type: "string" }, issuer: { type: "string" } },
    }).values;
    if (stdio && port === undefined && issuer === undefined) {
      return {};
    }
    const isPort = /^\d+$/.test(port ?? "") && Number(port) <= 65535;
    if (!stdio && isPort && (issuer === undefined || (protectable && URL.canParse(issuer)))) {
      return { port: Number(port), issuer };
    }
  } catch (error) {
    console.error(/** @type {Error} */ (error).message);
  }
  console.error(`usage: server --stdio | --port N${protectable ? " [--issuer URL]" : ""}`);
  process.exit(2);
}

/**
 * @param {number} port 0 for any
 * @param {(endpoint: URL) => RequestListener} newListener
 */
export async function listen(port, newListener) {
  const { createServer } = await import("node:http");
  const server = createServer().listen(port, "127.0.0.1", () => {
    const bound = /** @type {AddressInfo} */ (server.address());
    const endpoint = new URL(`http://127.0.0.1:${bound.port}/mcp`);
    server.on("request", newListener(endpoint));
    console.error(`listening at ${endpoint}`);
  });
}

/** One session's events, for a client that resumes a stream. */
class EventStore {
  /** @type {Map<string, { stream: string, message: any }>} */
  #events = new Map();

  /**
   * @param {string} stream
   * @param {object} message
   */
  async storeEvent(stream, message) {
    const id = String(this.#events.size + 1);
    this.#events.set(id, { stream, message });
    return id;
  }

  /** @param {string} id */
  async getStreamIdForEventId(id) {
    return this.#events.get(id)?.stream;
  }

  /**
   * @param {string} last
   * @param {{ send: (id: string, message: any) => Promise<void> }} sink
   */
  async replayEventsAfter(last, { send }) {
    const resumed = this.#events.get(last)?.stream ?? "";
    for (const [id, { stream, message }] of this.#events) {
      // A priming event has no message.
      if (Number(id) > Number(last) && stream === resumed && "jsonrpc" in message) {
        await send(id, message);
      }
    }
    return resumed;
  }
}

/**
 * The options of a resumable Streamable HTTP transport, which is in `sessions` while its session lasts.
 * @template Transport
 * @param {Map<string, Transport>} sessions
 * @param {() => Transport} transport
 */
export function sessionOptions(sessions, transport) {
  return {
    sessionIdGenerator: randomUUID,
    eventStore: new EventStore(),
    retryInterval: RECONNECT_AFTER_MS,
    onsessioninitialized: (/** @type {string} */ id) => void sessions.set(id, transport()),
    onsessionclosed: (/** @type {string} */ id) => void sessions.delete(id),
  };
}
