// What the SDK 1.x does differently from 2.x.
import {
  ClientCredentialsProvider,
  PrivateKeyJwtProvider,
} from "@modelcontextprotocol/sdk/client/auth-extensions.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import {
  CreateMessageRequestSchema,
  ElicitRequestSchema,
  ListRootsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { Connection as Common } from "../../../shared/javascript/connection.js";
import { InteractiveProvider } from "../../../shared/javascript/oauth.js";
import { Unsupported } from "../../../shared/javascript/protocol.js";

/** @import { CallOptions } from "../../../shared/javascript/connection.js" */
/** @import { Command, Say } from "../../../shared/javascript/protocol.js" */
/** @import { Credentials } from "../../../shared/javascript/oauth.js" */

const SDK = {
  Client,
  ClientCredentialsProvider,
  PrivateKeyJwtProvider,
  SSEClientTransport,
  StdioClientTransport,
  StreamableHTTPClientTransport,
};

/** @type {Record<string, object>} */
const SCHEMAS = {
  "elicitation/create": ElicitRequestSchema,
  "sampling/createMessage": CreateMessageRequestSchema,
  "roots/list": ListRootsRequestSchema,
};

/** @extends {Common<Client>} */
export class Connection extends Common {
  /**
   * @param {Command} settings
   * @param {Say} say
   */
  constructor(settings, say) {
    if ((settings.mode ?? "legacy") !== "legacy") {
      throw new Unsupported(`the mode ${settings.mode}`);
    }
    super(settings, say, SDK);
  }

  /** @param {string} method */
  handlerKey(method) {
    return SCHEMAS[method];
  }

  /** @param {Credentials} credentials */
  newProvider(credentials) {
    const provider = super.newProvider(credentials);
    if (provider instanceof InteractiveProvider) {
      // This SDK has no default for them, and its example names these.
      const grant_types = ["authorization_code", "refresh_token"];
      provider.clientMetadata = { ...provider.clientMetadata, grant_types };
    }
    return provider;
  }

  /** @param {URLSearchParams} callback */
  authorization(callback) {
    const code = callback.get("code");
    if (code === null) {
      throw new Error("The redirect has no code");
    }
    return code;
  }

  /**
   * @param {Command} command
   * @param {CallOptions} options
   * @returns {Promise<object>}
   */
  call(command, options) {
    return command.method === "tools/call"
      ? this.client.callTool(command.params, undefined, options)
      : super.call(command, options);
  }
}
