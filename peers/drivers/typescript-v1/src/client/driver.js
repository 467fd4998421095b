// What the driver announces, and the class that obeys its commands.
import { SUPPORTED_PROTOCOL_VERSIONS } from "@modelcontextprotocol/sdk/types.js";
import { COMMON_FEATURES } from "../../../shared/javascript/connection.js";
import { identify } from "../../../shared/javascript/files.js";
import { TASK_FEATURES, TaskConnection } from "./tasks.js";

export const DRIVER = {
  ...identify("@modelcontextprotocol/sdk", new URL("../..", import.meta.url)),
  revisions: SUPPORTED_PROTOCOL_VERSIONS,
  features: [...COMMON_FEATURES, ...TASK_FEATURES],
  Connection: TaskConnection,
};
