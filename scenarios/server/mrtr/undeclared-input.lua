local answering = require("scenarios.lib.answering")
local further = require("scenarios.lib.further")
local input_messages = require("requirements.lib.input_messages")
local inputs = require("harness.lua.mcp.inputs")
local support = require("harness.lua.mcp.input.support")

local MRTR = "test_input_required_result_"

---@param t Context
---@param client Client
---@param params table
---@param asked Call how it was answered when all was declared
local function check_all_listed(t, client, params, asked)
  client.capabilities = {}
  local call = client:request("tools/call", params)
  if values.get(call.error, "code") == protocol.MISSING_CAPABILITY then
    local required = values.get(call.error, "data", "requiredCapabilities")
    for _, request in ipairs(input_messages.requests_in(asked.response)) do
      local name = protocol.INPUT_CAPABILITY[request.method]
      t:check("mrtr:capability:lists-all-missing", asked, call)
        :value(not name or values.get(required, name), tostring(name), "data.requiredCapabilities", required)
    end
  end
end

return scenario {
  title = "A fixture wants input that the request before declared, and this one does not",
  added = 1,
  checks = {
    "elicitation:request:declared-mode",
    "mrtr:capability:lists-all-missing",
    "mrtr:capability:missing-32021",
    "mrtr:capability:missing-400",
    "mrtr:result:declared-inputs-only",
    "sampling:tools:declared-only",
  },
  cases = {
    elicitation = { fixture = MRTR .. "elicitation", withheld = "elicitation" },
    sampling = { fixture = MRTR .. "sampling", withheld = "sampling" },
    roots = { fixture = MRTR .. "list_roots", withheld = "roots" },
    ["form-mode"] = {
      added = 2,
      fixture = MRTR .. "elicitation",
      withheld = "elicitation",
      left = { url = {} },
    },
    ["url-mode"] = {
      added = 2,
      fixture = "test_elicitation_url",
      withheld = "elicitation",
      left = {},
      near = { form = {} },
    },
    ["sampling-tools"] = {
      added = 2,
      fixture = "test_sampling_tools",
      withheld = "sampling",
      left = {},
      near = { context = {} },
    },
    ["second-round"] = {
      added = 3,
      fixture = MRTR .. "multi_round",
      withheld = "elicitation",
      is_retry = true,
    },
    ["one-of-several"] = {
      added = 3,
      fixture = MRTR .. "multiple_inputs",
      withheld = "sampling",
      has_several = true,
      also_withheld = { "elicitation", "roots" },
    },
    required = {
      added = 2,
      fixture = "test_missing_capability",
      withheld = "sampling",
      is_required = true,
      official = { "server-stateless" },
    },
    optional = {
      added = 2,
      fixture = MRTR .. "capabilities",
      withheld = "elicitation",
      also_withheld = { "roots", "sampling" },
      official = { "input-required-result-capability-check" },
    },
  },
  run = function(t, case)
    local params, client = answering.params(t, case.fixture), answering.client(t)
    if case.is_required then
      t:control(client:request("tools/call", params))
    else
      local retry, asked = answering.first_round(t, client, params)
      if case.has_several and not asked.stand_in then
        check_all_listed(t, client, params, asked)
      end
      params = case.is_retry and retry or params
    end

    client.capabilities = inputs.capabilities(t.revision)
    client.capabilities[case.withheld] = case.left
    local call = client:request("tools/call", params, case.is_retry and { deliberate = true } or nil)
    t:control(call.response and { ok = true } or call)

    local undeclared = values.filter(input_messages.requests_in(call.response), function(request)
      return support.lacks(client.capabilities, request)
    end)[1]
    t:check("mrtr:result:declared-inputs-only", call)
      :value(not undeclared, "only declared input", "a request", undeclared)
    -- A server may refuse the state of a request whose capabilities were others.
    if not (call.ok or case.is_retry) or case.is_required then
      local required = values.get(call.error, "data", "requiredCapabilities")
      t:check("mrtr:capability:missing-32021")
        :refused(call, protocol.MISSING_CAPABILITY)
        :value(values.get(required, case.withheld), case.withheld, "data.requiredCapabilities", required)
    end

    -- The rules see whether another member of the capability is taken for the one that is needed.
    if case.near and further.is_due(t) then
      client.capabilities = values.merge(client.capabilities, { [case.withheld] = case.near })
      client:request("tools/call", params)
    end
    for _, name in ipairs(further.cases(t, case.also_withheld or {})) do
      client.capabilities = inputs.capabilities(t.revision)
      client.capabilities[name] = nil
      client:request("tools/call", params)
    end
  end,
}
