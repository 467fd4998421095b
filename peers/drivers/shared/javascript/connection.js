// One SDK client, and each command as a call on its public API, as far as that is the same in 1.x and
// 2.x. Nothing here retries, falls back or touches the wire: what mcpspar sees is the SDK's own doing.
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { InteractiveProvider, newProvider } from "./oauth.js";
import { Unsupported } from "./protocol.js";

/** @import { Credentials } from "./oauth.js" */
/** @import { Command, Say } from "./protocol.js" */

/** @typedef {{ signal: AbortSignal, timeout?: number, onprogress?: (params: object) => void }} CallOptions */

/** What both SDKs can do. */
export const COMMON_FEATURES = [
  "mode-legacy",
  "http-sse",
  "watch",
  "cancel",
  "connect-timeout",
  "held-answers",
  "reconnect",
  "elicitation",
  "elicitation-url",
  "elicitation-defaults",
  "sampling",
  "sampling-tools",
  "roots",
  "roots-change",
  "input-events",
  "oauth",
  "oauth-pre-registered",
  "oauth-client-metadata",
  "oauth-client-secret",
  "oauth-private-key-jwt",
  "oauth-issuer-binding",
];

/** @type {Record<string, (client: any, params: any, options: CallOptions) => Promise<object>>} */
const CALLS = {
  ping: (client, _, options) => client.ping(options),
  "tools/list": (client, params, options) => client.listTools(params, options),
  "prompts/list": (client, params, options) => client.listPrompts(params, options),
  "prompts/get": (client, params, options) => client.getPrompt(params, options),
  "resources/list": (client, params, options) => client.listResources(params, options),
  "resources/templates/list": (client, params, options) =>
    client.listResourceTemplates(params, options),
  "resources/read": (client, params, options) => client.readResource(params, options),
  "resources/subscribe": (client, params, options) => client.subscribeResource(params, options),
  "resources/unsubscribe": (client, params, options) => client.unsubscribeResource(params, options),
  "completion/complete": (client, params, options) => client.complete(params, options),
  "logging/setLevel": (client, params, options) => client.setLoggingLevel(params.level, options),
};

const MOST_SIGN_INS = 3;
const FAREWELL_MS = 2000;

/**
 * A subclass supplies the SDK, and overrides what differs in it.
 * @template Client
 */
export class Connection {
  /** @type {Map<number, () => unknown>} how to cancel each command, which an application may do too late */
  cancellers = new Map();
  #sdk;
  #provider;
  /** @type {any} */
  #client;
  /** @type {any} */
  #transport;
  #isClosed = false;

  /**
   * @param {Command} settings
   * @param {Say} say
   * @param {Record<string, any>} sdk the SDK's classes, by name
   */
  constructor(settings, say, sdk) {
    this.settings = settings;
    this.say = say;
    this.answers = { ...settings.answers };
    this.#sdk = sdk;
    this.#provider = settings.credentials && this.newProvider(settings.credentials);
  }

  /** @returns {Client} made on first use, so that `options` may use a subclass's fields */
  get client() {
    if (!this.#client) {
      this.#client = new this.#sdk.Client({ name: "mcpspar-driver", version: "1" }, this.options());
      this.#client.fallbackNotificationHandler = async (/** @type {any} */ { method, params }) =>
        this.report("notification", { method, params });
      this.#client.onerror = (/** @type {Error} */ { message }) =>
        this.report("error", { message });
      for (const method of Object.keys(this.answers)) {
        this.#client.setRequestHandler(this.handlerKey(method), this.answer.bind(this));
      }
    }
    return this.#client;
  }

  /**
   * @param {string} event
   * @param {object} members
   */
  report(event, members) {
    this.say({ event, client: this.settings.client, ...members });
  }

  /** @returns {Record<string, any>} those of the SDK's client */
  options() {
    const { command, apply_defaults } = this.settings;
    const capabilities = { ...this.settings.capabilities };
    if (apply_defaults) {
      capabilities.elicitation = { ...capabilities.elicitation, form: { applyDefaults: true } };
    }
    const listChanged = { tools: this.#watcher("tools"), prompts: this.#watcher("prompts") };
    return { capabilities, listChanged: command === "watch" ? listChanged : undefined };
  }

  /** @param {string} list */
  #watcher(list) {
    return {
      /** @type {(error: Error | null, items: { name: string }[] | null) => void} */
      onChanged: (error, items) =>
        error
          ? this.report("error", { message: error.message })
          : this.report("catalogue", { list, names: items?.map(({ name }) => name) }),
    };
  }

  /**
   * @param {string} method
   * @returns {unknown} what `setRequestHandler` knows that method by
   */
  handlerKey(method) {
    return method;
  }

  /**
   * The application's handler for each method in `answers`.
   * @param {{ method: string, params?: any }} request
   * @param {any} context the SDK's, whose signal is in `mcpReq` since 2.x
   * @returns {Promise<object>}
   */
  async answer({ method, params }, context) {
    this.report("input", { method, params });
    if (this.settings.hold_answers) {
      const { signal } = context.mcpReq ?? context;
      if (!signal.aborted) {
        await once(signal, "abort");
      }
      this.report("answer-cancelled", { params });
    }
    return structuredClone(this.answers[method]);
  }

  /**
   * @param {Credentials} credentials
   * @returns {object} the SDK's `authProvider`
   */
  newProvider(credentials) {
    const provider = newProvider(this.#sdk, credentials);
    if (!provider) {
      throw new Unsupported(`the grant ${credentials.grant}`);
    }
    return provider;
  }

  /**
   * @param {URLSearchParams} callback the query that the browser came back with
   * @returns {unknown} what `finishAuth` takes
   */
  authorization(callback) {
    return callback;
  }

  /**
   * Does what the SDKs' guides ask of an application whose call sent the user to the browser.
   * @template T
   * @param {() => Promise<T>} work
   * @returns {Promise<T>}
   */
  async #signingIn(work) {
    for (let signIns = 0; ; signIns++) {
      try {
        return await work();
      } catch (error) {
        const provider = this.#provider;
        const isWaiting = provider instanceof InteractiveProvider && provider.isWaiting;
        if (!isWaiting || this.#isClosed || signIns === MOST_SIGN_INS) {
          throw error;
        }
        await this.#transport.finishAuth(this.authorization(await provider.browse()));
      }
    }
  }

  #newTransport() {
    const { url, transport, argv = [], headers } = this.settings;
    if (!url) {
      return new this.#sdk.StdioClientTransport({ command: argv[0], args: argv.slice(1) });
    }
    const Transport =
      transport === "sse" ? this.#sdk.SSEClientTransport : this.#sdk.StreamableHTTPClientTransport;
    return new Transport(new URL(url), { requestInit: { headers }, authProvider: this.#provider });
  }

  /**
   * @param {any} transport
   * @returns {Promise<string | undefined>} the revision, if the SDK tells
   */
  async open(transport) {
    await this.#client.connect(transport, { timeout: this.settings.timeout_ms });
    return transport.protocolVersion;
  }

  /** @returns {Promise<object>} */
  async connect() {
    const client = /** @type {any} */ (this.client);
    const revision = await this.#signingIn(async () => {
      if (this.#transport) {
        await client.close();
      }
      if (this.#isClosed) {
        throw new Error("The client was closed");
      }
      this.#transport = this.#newTransport();
      return this.open(this.#transport);
    });
    return {
      revision,
      server: client.getServerVersion(),
      capabilities: client.getServerCapabilities(),
    };
  }

  /** @returns {Promise<object>} */
  async reconnect() {
    await this.#disconnect();
    return this.connect();
  }

  /**
   * @param {Command} command
   * @param {CallOptions} options
   * @returns {Promise<object>}
   */
  async call({ method = "", params }, options) {
    if (!Object.hasOwn(CALLS, method)) {
      throw new Unsupported(`the method ${method}`);
    }
    return CALLS[method](this.client, params, options);
  }

  /**
   * @param {Command} command
   * @returns {Promise<object>}
   */
  request(command) {
    const { id, progress, timeout_ms } = command;
    const aborter = new AbortController();
    /** @type {CallOptions} */
    const options = {
      signal: aborter.signal,
      timeout: timeout_ms,
      onprogress: progress ? (params) => this.say({ event: "progress", id, params }) : undefined,
    };
    this.cancellers.set(id, () => aborter.abort());
    return this.#signingIn(() => this.call(command, options));
  }

  /**
   * @param {Command} command
   * @returns {Promise<object>}
   */
  async listen({ command }) {
    throw new Unsupported(`the command ${command}`);
  }

  /**
   * @param {Command} command
   * @returns {Promise<void>}
   */
  async cancel({ target = 0 }) {
    await this.cancellers.get(target)?.();
  }

  /**
   * @param {Command} command
   * @returns {Promise<void>}
   */
  async roots({ roots }) {
    this.answers["roots/list"] = { roots };
    await this.#client.sendRootsListChanged();
  }

  async #disconnect() {
    const transport = this.#transport;
    this.#transport = undefined;
    if (transport?.sessionId) {
      // A refusal reaches `onerror`, and closing aborts a DELETE that is still unanswered.
      await Promise.race([transport.terminateSession().catch(() => {}), sleep(FAREWELL_MS)]);
    }
    await this.#client?.close();
    // A client that is still finding the era out has not adopted its transport yet.
    await transport?.close();
  }

  /** @returns {Promise<void>} */
  close() {
    this.#isClosed = true;
    return this.#disconnect();
  }
}
