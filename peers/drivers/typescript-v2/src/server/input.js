// Makes handlers that answer with input_required until they have what they ask for.
import { randomBytes, randomUUID } from "node:crypto";
import {
  createRequestStateCodec,
  inputRequired,
  inputResponse,
  INVALID_PARAMS,
  ProtocolError,
} from "@modelcontextprotocol/server";
import { form, saying, text } from "./content.js";

/** @import { CallToolResult, InputRequests, InputRequiredResult, ServerContext } from "@modelcontextprotocol/server" */

/** @typedef {(context: ServerContext) => Promise<CallToolResult | InputRequiredResult>} Handler */

const codec = createRequestStateCodec({ key: randomBytes(32) });

/** The server option that has every state's signature checked. */
export const requestState = { verify: codec.verify };

export const ASK_NAME = inputRequired.elicit(form("name"));
export const CONFIRM = inputRequired.elicit(form("ok", "boolean"));
export const ROOTS = inputRequired.listRoots();

/** @param {string} prompt */
export function sample(prompt) {
  return inputRequired.createMessage({
    messages: [{ role: "user", content: text(prompt) }],
    maxTokens: 100,
  });
}

/**
 * @param {ServerContext} context
 * @param {InputRequests} requests
 * @returns {boolean}
 */
function isAnswered({ mcpReq }, requests) {
  return Object.keys(requests).every(
    (key) => inputResponse(mcpReq.inputResponses, key).kind !== "missing",
  );
}

/**
 * @param {ServerContext} context
 * @returns {CallToolResult}
 */
function echoAnswers({ mcpReq }) {
  return saying(`Received ${JSON.stringify(mcpReq.inputResponses ?? {})}`);
}

/**
 * @param {InputRequests} inputRequests
 * @param {(context: ServerContext) => CallToolResult} [finish]
 * @returns {Handler}
 */
export function stateless(inputRequests, finish = echoAnswers) {
  return async (context) =>
    isAnswered(context, inputRequests) ? finish(context) : inputRequired({ inputRequests });
}

/**
 * Asks for each round in turn, and keeps its place in the signed state.
 * @param {InputRequests[]} rounds
 * @returns {Handler}
 */
export function stateful(...rounds) {
  const owner = randomUUID();
  return async (context) => {
    const state = /** @type {{ owner: string, round: number } | undefined} */ (
      context.mcpReq.requestState()
    );
    if (state && state.owner !== owner) {
      throw new ProtocolError(INVALID_PARAMS, "The requestState belongs to another request");
    }
    const asked = state?.round;
    const round =
      asked === undefined ? 0 : asked + Number(isAnswered(context, rounds[asked] ?? {}));
    if (round >= rounds.length) {
      return saying(`state-ok ${JSON.stringify(context.mcpReq.inputResponses)}`);
    }
    return inputRequired({
      inputRequests: rounds[round],
      requestState: await codec.mint({ owner, round, nonce: randomUUID() }),
    });
  };
}
