// What the driver announces, and the class that obeys its commands.
import { SUPPORTED_PROTOCOL_VERSIONS } from "@modelcontextprotocol/sdk/types.js";
import { COMMON_FEATURES } from "../../../shared/javascript/connection.js";
import { identify } from "../../../shared/javascript/files.js";
import { Connection } from "./connection.js";

export const DRIVER = {
  ...identify("@modelcontextprotocol/sdk", new URL("../..", import.meta.url)),
  revisions: SUPPORTED_PROTOCOL_VERSIONS,
  features: COMMON_FEATURES,
  Connection,
};
