// What the SDK 2.x does differently from 1.x, and beyond it.
import * as sdk from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Connection as Common } from "../../../shared/javascript/connection.js";

/** @import { CallOptions } from "../../../shared/javascript/connection.js" */
/** @import { Command, Say } from "../../../shared/javascript/protocol.js" */
/** @import { Credentials } from "../../../shared/javascript/oauth.js" */

const ENDINGS = { graceful: "graceful", remote: "lost", local: "local" };

/** @extends {Common<sdk.Client>} */
export class Connection extends Common {
  /**
   * @param {Command} settings
   * @param {Say} say
   */
  constructor(settings, say) {
    super(settings, say, { ...sdk, StdioClientTransport });
  }

  /** @returns {NonNullable<ConstructorParameters<typeof sdk.Client>[1]>} */
  options() {
    const { mode = "auto", probe_timeout_ms } = this.settings;
    return {
      ...super.options(),
      versionNegotiation: {
        mode: mode === "auto" || mode === "legacy" ? mode : { pin: mode },
        probe: { timeoutMs: probe_timeout_ms },
      },
    };
  }

  /** @param {Credentials} credentials */
  newProvider(credentials) {
    if (credentials.grant !== "enterprise") {
      return super.newProvider(credentials);
    }
    const given = /** @type {Required<Credentials>} */ (credentials);
    return new sdk.CrossAppAccessProvider({
      clientId: given.client_id,
      clientSecret: given.client_secret,
      expectedIssuer: given.issuer,
      async assertion({ authorizationServerUrl, resourceUrl, scope, fetchFn }) {
        const { jwtAuthGrant } = await sdk.requestJwtAuthorizationGrant({
          tokenEndpoint: given.idp_token_endpoint,
          idToken: given.idp_id_token,
          clientId: given.idp_client_id,
          audience: authorizationServerUrl,
          resource: resourceUrl,
          scope,
          fetchFn,
        });
        return jwtAuthGrant;
      },
    });
  }

  /** @param {sdk.Transport} transport */
  async open(transport) {
    const { prior, timeout_ms } = this.settings;
    await this.client.connect(transport, {
      timeout: timeout_ms,
      prior: prior && { kind: "modern", discover: prior },
    });
    return this.client.getNegotiatedProtocolVersion();
  }

  /**
   * @param {Command} command
   * @param {CallOptions} common
   * @returns {Promise<object>}
   */
  call(command, common) {
    const options = { ...common, allowInputRequired: command.manual };
    switch (command.method) {
      case "server/discover":
        return this.client.discover(options);
      case "tools/call":
        return this.client.callTool(command.params, options);
      default:
        return super.call(command, options);
    }
  }

  /**
   * @param {Command} command
   * @returns {Promise<object>}
   */
  async listen({ id, filter = {} }) {
    const subscription = await this.client.listen(filter);
    this.cancellers.set(id, () => subscription.close());
    subscription.closed.then((how) =>
      this.say({ event: "subscription-end", id, how: ENDINGS[how] }),
    );
    return { filter: subscription.honoredFilter };
  }
}
