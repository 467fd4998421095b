-- How a driver of the official suite is run. It is a program with no driver of our kind, which does one
-- fixed thing for each scenario name in its environment. This picks the name that does what is wanted.
local HostContext = require("harness.lua.commands.client.host.context")
local json = require("native.json")
local launch = require("harness.lua.commands.client.host.launch")
local offers = require("harness.lua.commands.client.host.offers")
local values = require("harness.lua.core.values")

---@class Behaviour
---@field name string
---@field tools? string[] those that it looks for
---@field takes_calls? boolean it makes the tool calls that its context names
---@field answers? boolean it accepts an elicitation
---@field applies_defaults? boolean
---@field is_counterpart? boolean it is only for the scenarios that stand for it

local contract = {}

---In order of preference.
---@type Behaviour[]
contract.BEHAVIOURS = {
  { name = "http-invalid-tool-headers", is_counterpart = true },
  {
    name = "json-schema-2020-12-preservation",
    tools = { "json_schema_2020_12_tool", "json_schema_echo" },
    is_counterpart = true,
  },
  { name = "tools_call", tools = { "add_numbers" } },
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
    answers = true,
  },
  {
    name = "elicitation-sep1034-client-defaults",
    tools = { "test_client_elicitation_defaults" },
    answers = true,
    applies_defaults = true,
  },
}

contract.PLAIN = contract.BEHAVIOURS[3]

---@param credentials table
---@return string name
local function authorizing_with(credentials)
  if credentials.grant == "client_credentials" then
    return "auth/client-credentials-" .. (credentials.private_key_pem and "jwt" or "basic")
  elseif credentials.grant == "enterprise" then
    return "auth/enterprise-managed-authorization"
  end
  return credentials.client_id and "auth/pre-registration" or "auth/metadata-default"
end

---@param t Context
---@param server Server
---@param name string
---@param revision string
---@param context? table
---@return Process
function contract.start(t, server, name, revision, context)
  local command = t.job.command
  local argv = {
    "env",
    "-u",
    "MCP_CONFORMANCE_CONTEXT",
    "MCP_CONFORMANCE_SCENARIO=" .. name,
    "MCP_CONFORMANCE_PROTOCOL_VERSION=" .. revision,
    context and "MCP_CONFORMANCE_CONTEXT=" .. json.encode(values.merge(context, { name = name })),
  }
  table.move(command, 1, #command, #argv + 1, argv)
  -- The official suite appends the URL to a shell command, and a project's file gives one as this.
  if #command == 3 and command[1] == "sh" and command[2] == "-c" then
    argv[#argv] = command[3] .. ' "$0"'
  end
  argv[#argv + 1] = server.url
  t:note(("the driver is started for %s at %s"):format(name, revision))
  return launch.start(t, argv)
end

---@param behaviour Behaviour
---@param wish? Wish
---@return table? context
function contract.context(behaviour, wish)
  local calls = { values.merge({ arguments = {} }, wish and wish.params) }
  for i, name in ipairs(not wish and offers.KINDS["tools/call"].spares or {}) do
    calls[i] = { name = name, arguments = {} }
  end
  return behaviour.takes_calls and { toolCalls = calls } or nil
end

---@param t HostContext
---@param plain Conduct
---@param credentials table
---@return Program
local function authorizing(t, plain, credentials)
  local function start(server)
    -- Some drivers authorize only in the legacy era, where the flow is the same.
    server.era = server.era == "modern" and "dual" or server.era
    return contract.start(
      t,
      server,
      authorizing_with(credentials),
      t.revision,
      credentials.client_id and credentials
    )
  end
  return { conduct = values.merge(plain, { names = { ["tools/call"] = { "test-tool" } } }), start = start }
end

---@param behaviour Behaviour
---@param options ConnectOptions
---@param wish? Wish
---@param counterparts? string[]
---@return boolean
local function suits(behaviour, options, wish, counterparts)
  if behaviour.is_counterpart then
    return values.has(counterparts, behaviour.name)
  end
  local is_dictated = wish ~= nil and wish.method == "tools/call" and offers.is_particular(wish)
  return (values.get(options.capabilities, "elicitation") ~= nil) == (behaviour.answers == true)
    and (behaviour.applies_defaults or not options.apply_defaults)
    and (behaviour.takes_calls or not is_dictated)
end

---@param measured Measured|{ behaviours: table<string, Conduct> }
---@param counterparts? string[] the official scenarios that the one being played stands for
---@return Chooser
function contract.chooser(measured, counterparts)
  return function(t, options, wish)
    if options.credentials then
      return (not wish or values.has(measured.conduct.methods, wish.method))
          and authorizing(t, measured.conduct, options.credentials)
        or nil
    elseif
      HostContext.order_in(
        values.merge(options, { apply_defaults = false, mode = options.mode ~= "legacy" and options.mode })
      )
    then
      return nil
    end
    for _, behaviour in ipairs(contract.BEHAVIOURS) do
      local conduct = measured.behaviours[behaviour.name]
      if
        conduct
        and suits(behaviour, options, wish, counterparts)
        and (not wish or values.has(conduct.methods, wish.method))
      then
        local function start(server)
          return contract.start(t, server, behaviour.name, t.revision, contract.context(behaviour, wish))
        end
        return { conduct = conduct, start = start }
      end
    end
  end
end

return contract
