// What the driver announces, and the class that obeys its commands.
import { SUPPORTED_PROTOCOL_VERSIONS } from "@modelcontextprotocol/client";
import { COMMON_FEATURES } from "../../../shared/javascript/connection.js";
import { identify } from "../../../shared/javascript/files.js";
import { TASK_FEATURES, TaskConnection } from "./tasks.js";

export const DRIVER = {
  ...identify("@modelcontextprotocol/client", new URL("../..", import.meta.url)),
  // The SDK's list has only the revisions that initialize can agree on.
  revisions: [...new Set(["2026-07-28", ...SUPPORTED_PROTOCOL_VERSIONS])],
  features: [
    ...COMMON_FEATURES,
    ...TASK_FEATURES,
    "mode-auto",
    "mode-pin",
    "prior-discovery",
    "probe-timeout",
    "listen",
    "input-auto",
    "input-manual",
    "oauth-callback",
    "oauth-enterprise",
  ],
  Connection: TaskConnection,
};
