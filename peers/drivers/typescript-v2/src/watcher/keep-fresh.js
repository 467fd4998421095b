// Keeps a host's lists of tools and prompts fresh on the SDK's public API. It passes the profile
// `recovery` (docs/recovery.md), and knows nothing of mcpspar.
import { setTimeout as sleep } from "node:timers/promises";
import { METHOD_NOT_FOUND, SdkHttpError } from "@modelcontextprotocol/client";

/** @import { Client } from "@modelcontextprotocol/client" */

/**
 * @typedef {object} Host
 * @property {Client} client connected already
 * @property {() => Promise<unknown>} connect connects it again, as when a stdio server has exited
 * @property {(list: string, items: { name: string }[]) => void} onList
 * @property {(error: unknown) => void} onError
 * @property {AbortSignal} signal abort it before closing the client
 */

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 30_000;

const LISTS = /** @type {const} */ (["tools", "prompts"]);

/**
 * @param {Host} host
 * @param {(typeof LISTS)[number]} list
 */
async function refresh({ client, onList, onError, signal }, list) {
  if (signal.aborted || !client.getServerCapabilities()?.[list]) {
    return;
  }
  // A cached list may have missed a change.
  const options = /** @type {const} */ ({ cacheMode: "refresh" });
  try {
    const items =
      list === "tools"
        ? (await client.listTools(undefined, options)).tools
        : (await client.listPrompts(undefined, options)).prompts;
    onList(list, items);
  } catch (error) {
    onError(error);
  }
}

/** @param {Host} host */
function refreshAll(host) {
  return Promise.all(LISTS.map((list) => refresh(host, list)));
}

/**
 * Listens until the subscription ends.
 * @param {Host} host
 * @returns {Promise<boolean>} whether it is worth listening again
 */
async function listenOnce(host) {
  const { client } = host;
  try {
    if (!client.transport) {
      await host.connect();
    }
    if (client.getProtocolEra() === "legacy") {
      return false;
    }
    const subscription = await client.listen({ toolsListChanged: true, promptsListChanged: true });
    // Only now can no change fall between a fetch and the subscription.
    await refreshAll(host);
    await subscription.closed;
    return true;
  } catch (error) {
    host.onError(error);
    // Over HTTP that code comes with status 404, of which the SDK reports only the status.
    const isNotFound = error instanceof SdkHttpError && error.status === 404;
    return !isNotFound && Object(error).code !== METHOD_NOT_FOUND;
  }
}

/**
 * @param {Host} host
 * @returns {Promise<void>} settles when the signal aborts, or the server has no subscriptions
 */
export async function keepFresh(host) {
  const { client, signal } = host;
  for (const list of LISTS) {
    client.setNotificationHandler(`notifications/${list}/list_changed`, () => refresh(host, list));
  }
  for (
    let waitMs = FIRST_WAIT_MS;
    !signal.aborted;
    waitMs = Math.min(2 * waitMs, LONGEST_WAIT_MS)
  ) {
    const began = performance.now();
    if (!(await listenOnce(host))) {
      await refreshAll(host);
      return;
    }
    // A subscription that ends at once earns no shorter wait.
    if (performance.now() - began > LONGEST_WAIT_MS) {
      waitMs = FIRST_WAIT_MS;
    }
    await sleep(waitMs, undefined, { signal }).catch(() => {});
  }
}
