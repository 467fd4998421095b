-- What a driver of the official suite can be asked to do. It is told only a scenario's name, and then
-- goes through the fixed behaviour that it has for that name.
local json = require("native.json")
local values = require("harness.lua.core.values")

---@class Behaviour
---@field name string
---@field tools? string[] those that it looks for or calls
---@field takes_calls? boolean it makes the tool calls that its context names
---@field answers? table<string, table> what it replies to input requests
---@field applies_defaults? boolean it fills a form with the schema's defaults
---@field most_steps? integer drivers overlook a failure of what comes later
---@field credentials? table a sample of those that it authorizes with
---@field echo? Echo it is only for the scenario that is its counterpart

---How a behaviour's tool calls give away the listing that the application got.
---@class Echo
---@field calls fun(tool: table): table? the params of the call that it makes for a listed tool
---@field tool fun(params: table): table? what a call shows of a listed tool

local SECRET = { client_id = "control", client_secret = "control-secret" }

local SCHEMA_TOOL, SCHEMA_ECHO = "json_schema_2020_12_tool", "json_schema_echo"

local behaviours = {}

---@type Behaviour
behaviours.PLAIN = { name = "tools_call", tools = { "add_numbers" } }

---In order of preference.
---@type Behaviour[]
behaviours.all = {
  {
    name = "http-invalid-tool-headers",
    echo = {
      calls = function(tool)
        return { name = tool.name, arguments = {} }
      end,
      tool = function(params)
        return { name = params.name }
      end,
    },
  },
  {
    name = "json-schema-2020-12-preservation",
    tools = { SCHEMA_TOOL, SCHEMA_ECHO },
    echo = {
      calls = function(tool)
        return tool.name == SCHEMA_TOOL and { name = SCHEMA_ECHO, arguments = { schema = tool.inputSchema } }
          or nil
      end,
      tool = function(params)
        return { name = SCHEMA_TOOL, inputSchema = values.get(params.arguments, "schema") }
      end,
    },
  },
  behaviours.PLAIN,
  { name = "http-custom-headers", takes_calls = true },
  { name = "http-standard-headers", tools = { "add_numbers" } },
  {
    name = "sep-2322-client-request-state",
    tools = {
      "test_mrtr_echo_state",
      "test_mrtr_no_state",
      "test_mrtr_unrelated",
      "test_mrtr_no_result_type",
    },
    answers = { ["elicitation/create"] = { action = "accept", content = { confirmed = true } } },
    most_steps = 3,
  },
  {
    name = "elicitation-sep1034-client-defaults",
    tools = { "test_client_elicitation_defaults" },
    answers = { ["elicitation/create"] = { action = "accept", content = {} } },
    applies_defaults = true,
  },
  {
    name = "auth/metadata-default",
    tools = { "test-tool" },
    credentials = { grant = "authorization_code" },
  },
  {
    name = "auth/pre-registration",
    tools = { "test-tool" },
    credentials = values.merge(SECRET, { grant = "authorization_code" }),
  },
  {
    name = "auth/client-credentials-basic",
    credentials = values.merge(SECRET, { grant = "client_credentials" }),
  },
  {
    name = "auth/client-credentials-jwt",
    credentials = { grant = "client_credentials", client_id = "control", private_key_pem = "unused" },
  },
  {
    name = "auth/enterprise-managed-authorization",
    credentials = values.merge(SECRET, {
      grant = "enterprise",
      idp_client_id = "unused",
      idp_id_token = "unused",
      idp_issuer = "unused",
      idp_token_endpoint = "unused",
    }),
  },
}

---The features of the driver protocol that some behaviour stands in for.
behaviours.FEATURES = {
  "mode-auto",
  "mode-legacy",
  "input-auto",
  "elicitation",
  "elicitation-defaults",
  "oauth",
  "oauth-pre-registered",
  "oauth-client-metadata",
  "oauth-client-secret",
  "oauth-private-key-jwt",
  "oauth-enterprise",
}

---@param credentials? table
---@return string
local function kind_of(credentials)
  local given = credentials or {}
  return ("%s %s %s"):format(given.grant, given.client_id ~= nil, given.private_key_pem ~= nil)
end

---@param behaviour Behaviour
---@param credentials? table
---@return boolean
function behaviours.can_use(behaviour, credentials)
  return kind_of(behaviour.credentials) == kind_of(credentials)
end

---@param behaviour Behaviour
---@param credentials? table
---@param steps PlannedRequest[]
---@return table? context for the driver's environment
function behaviours.context(behaviour, credentials, steps)
  local context = { name = behaviour.name }
  if behaviour.takes_calls then
    context.toolCalls = json.array()
    for _, step in ipairs(steps) do
      context.toolCalls[#context.toolCalls + 1] = step.params
    end
    return context
  end
  return credentials and credentials.client_id and values.merge(credentials, context) or nil
end

return behaviours
