// What the official conformance suite expects a client to do, by the name of its scenario.

/** @import { Command } from "../../../shared/javascript/protocol.js" */

/** @typedef {(method: string, params?: object) => Promise<any>} Ask */

/**
 * @typedef {object} Behaviour
 * @property {Partial<Command>} [settings] those of `connect`
 * @property {(ask: Ask, context: any) => Promise<void>} work
 */

const CODE_FLOW = /** @type {const} */ ({
  grant: "authorization_code",
  redirect_uri: "http://localhost:3000/callback",
  client_metadata_url: "https://conformance-test.local/client-metadata.json",
});

/** @type {Record<string, "client_credentials" | "enterprise">} every other auth/ scenario has the code flow */
const GRANTS = {
  "auth/client-credentials-basic": "client_credentials",
  "auth/client-credentials-jwt": "client_credentials",
  "auth/enterprise-managed-authorization": "enterprise",
};

const NOT_IMPLEMENTED = ["auth/dpop", "auth/dpop-nonce", "auth/wif-jwt-bearer"];

/**
 * @param {{ name: string, arguments?: object }[]} calls
 * @returns {Behaviour["work"]} lists the tools, and makes those calls
 */
function calling(...calls) {
  return async (ask) => {
    await ask("tools/list");
    for (const call of calls) {
      await ask("tools/call", { arguments: {}, ...call });
    }
  };
}

/** @param {object} content */
function accepting(content) {
  return {
    capabilities: { elicitation: {} },
    answers: { "elicitation/create": { action: "accept", content } },
  };
}

const ADD = { name: "add_numbers", arguments: { a: 5, b: 3 } };

/** @type {Behaviour["work"]} */
async function useOneOfEach(ask) {
  const [tool] = (await ask("tools/list")).tools;
  if (tool) {
    await ask("tools/call", tool.name === ADD.name ? ADD : { name: tool.name, arguments: {} });
  }
  const [resource] = (await ask("resources/list")).resources;
  if (resource) {
    await ask("resources/read", { uri: resource.uri });
  }
  const [prompt] = (await ask("prompts/list")).prompts;
  if (prompt) {
    await ask("prompts/get", { name: prompt.name });
  }
}

/** @type {Behaviour["work"]} */
async function callEveryTool(ask) {
  for (const { name } of (await ask("tools/list")).tools) {
    await ask("tools/call", { name, arguments: { region: "us-west1" } });
  }
}

/** @type {Behaviour["work"]} */
async function echoSchema(ask) {
  /** @type {{ tools: { name: string, inputSchema: object }[] }} */
  const { tools } = await ask("tools/list");
  const schema = tools.find(({ name }) => name === "json_schema_2020_12_tool")?.inputSchema;
  await ask("tools/call", { name: "json_schema_echo", arguments: { schema } });
}

/** @type {Behaviour["work"]} */
async function followInputRequests(ask, context) {
  const names = ["test_mrtr_echo_state", "test_mrtr_no_state", "test_mrtr_unrelated"];
  await calling(...names.map((name) => ({ name })))(ask, context);
  // The suite looks only at whether this is retried, and the SDK refuses its result.
  await ask("tools/call", { name: "test_mrtr_no_result_type", arguments: {} }).catch(console.error);
}

/** @type {Record<string, Behaviour>} */
const BEHAVIOURS = {
  initialize: { settings: { mode: "legacy" }, work: calling() },
  tools_call: { work: calling(ADD) },
  "request-metadata": {
    settings: { capabilities: { roots: {}, sampling: {}, elicitation: {} } },
    work: calling(),
  },
  "sse-retry": { work: calling({ name: "test_reconnection" }) },
  "elicitation-sep1034-client-defaults": {
    settings: { ...accepting({}), apply_defaults: true },
    work: calling({ name: "test_client_elicitation_defaults" }),
  },
  "sep-2322-client-request-state": {
    settings: accepting({ confirmed: true }),
    work: followInputRequests,
  },
  "http-standard-headers": { work: useOneOfEach },
  "http-custom-headers": {
    work: (ask, context) => calling(...(context.toolCalls ?? []))(ask, context),
  },
  "http-invalid-tool-headers": { work: callEveryTool },
  "json-schema-ref-no-deref": { work: calling() },
  "json-schema-2020-12-preservation": { work: echoSchema },
};

/**
 * @param {string} name
 * @param {object} context for an auth/ scenario, its members are those of `credentials`
 * @returns {Behaviour | undefined}
 */
export function behaviourOf(name, context) {
  if (!name.startsWith("auth/") || NOT_IMPLEMENTED.includes(name)) {
    return Object.hasOwn(BEHAVIOURS, name) ? BEHAVIOURS[name] : undefined;
  }
  const grant = GRANTS[name];
  return grant
    ? { settings: { credentials: { ...context, grant } }, work: calling() }
    : {
        settings: { credentials: { ...context, ...CODE_FLOW } },
        work: calling({ name: "test-tool" }),
      };
}
