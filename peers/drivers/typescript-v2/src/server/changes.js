// How a fixture announces a change.

/** @import { McpServer, ServerNotifier } from "@modelcontextprotocol/server" */

/** @typedef {ServerNotifier & { endSubscriptions?: () => Promise<void> }} Changes the last is for stdio only */

/**
 * Announces on the server's own connection. The SDK filters by what was listened to in the modern
 * era, and leaves legacy resource subscriptions to the application.
 * @param {McpServer} server
 * @param {"legacy" | "modern"} era
 * @returns {Changes}
 */
export function ownChanges(server, era) {
  const subscribed = new Set();
  server.server.setRequestHandler("resources/subscribe", ({ params }) => {
    subscribed.add(params.uri);
    return {};
  });
  server.server.setRequestHandler("resources/unsubscribe", ({ params }) => {
    subscribed.delete(params.uri);
    return {};
  });
  return {
    toolsChanged: () => server.sendToolListChanged(),
    promptsChanged: () => server.sendPromptListChanged(),
    resourcesChanged: () => server.sendResourceListChanged(),
    resourceUpdated(uri) {
      if (era === "modern" || subscribed.has(uri)) {
        server.server.sendResourceUpdated({ uri }).catch(console.error);
      }
    },
  };
}
