-- Servers that elicit in the wrong way.
local ServerCall = require("peers.server.call")
local asking = require("peers.reference.faults.asking")
local edits = require("peers.reference.faults.edits")
local inputs = require("harness.lua.mcp.inputs")
local server_takes = require("peers.reference.faults.server_takes")
local values = require("harness.lua.core.values")
local wrap = require("peers.reference.mutations").wrap

local TOPIC = "server/elicitation/"
local FORM, URL, REQUIRED = TOPIC .. "refusal", TOPIC .. "url", TOPIC .. "url-required"

local function editing(requirement, name, scenario, edit, revision)
  return {
    requirement = "elicitation:request:" .. requirement,
    name = name,
    scenario = scenario,
    revision = revision,
    transport = "stdio",
    apply = asking.edited(inputs.ELICITATION, edit),
  }
end

local function with_field(field)
  return function(params)
    params.requestedSchema.properties.more = field
  end
end

local function setting(member, value)
  return function(params)
    params[member] = value
  end
end

local function dropping(keyword)
  return function(params)
    for _, field in pairs(params.requestedSchema.properties) do
      field[keyword] = nil
    end
  end
end

local function on_required(name, edit)
  return {
    requirement = "elicitation:required:lists-elicitations",
    name = name,
    scenario = REQUIRED,
    transport = "stdio",
    apply = edits.server_errors(inputs.URL_REQUIRED, edit),
  }
end

return {
  editing("message-and-mode", "gives no message", FORM, setting("message", nil)),
  editing("message-and-mode", "has a mode of its own", FORM, setting("mode", "dialog")),
  editing("flat-form", "gives no schema", FORM, setting("requestedSchema", nil)),
  editing("flat-form", "nests an object", FORM, with_field({ type = "object" })),
  editing(
    "flat-form",
    "asks for a free list",
    FORM,
    with_field({ type = "array", items = { type = "string" } })
  ),
  editing(
    "flat-form",
    "has multiple choice too early",
    FORM,
    with_field({ type = "array", items = { type = "string", enum = { "a" } } }),
    "2025-06-18"
  ),
  editing(
    "fields-intact",
    "strips the defaults",
    TOPIC .. "fields/defaults",
    dropping("default"),
    "2025-11-25"
  ),
  editing(
    "fields-intact",
    "strips enumNames",
    TOPIC .. "fields/choices",
    dropping("enumNames"),
    "2025-11-25"
  ),
  editing("url-members", "gives no url", URL, setting("url", nil)),
  editing("url-members", "gives no elicitationId", URL, setting("elicitationId", nil), "2025-11-25"),
  editing("valid-url", "gives a relative URL", URL, setting("url", "/connect")),
  editing("valid-url", "gives a URL with no host", URL, setting("url", "https:///connect")),
  {
    name = "names no mode, and has a pattern",
    scenario = { FORM, "server/mrtr/undeclared-input/form-mode" },
    transport = "stdio",
    apply = asking.edited(inputs.ELICITATION, function(params)
      params.mode, params.requestedSchema.properties.more = nil, { type = "string", pattern = "^s" }
    end),
  },
  {
    requirement = "elicitation:request:declared-mode",
    name = "takes a bare capability for URL mode",
    scenario = { "server/mrtr/undeclared-input/url-mode", "server/input/undeclared/the-least" },
    field_bug = "F08",
    apply = asking.regardless("elicitation"),
  },
  {
    requirement = "elicitation:request:declared-mode",
    name = "takes URL mode to include forms",
    scenario = { "server/mrtr/undeclared-input/form-mode", "server/input/undeclared/url-alone" },
    transport = "stdio",
    apply = asking.regardless("elicitation"),
  },
  {
    requirement = "elicitation:answer:refusal-handled",
    name = "crashes when the user declines",
    scenario = FORM,
    apply = server_takes(function(call)
      return values.get(call.params, "inputResponses", "user_name", "action") == "decline" and os.exit(70)
    end),
  },
  {
    requirement = "elicitation:answer:server-validates",
    name = "uses any form data",
    scenario = "server/input/wrong-answer/elicitation",
    apply = asking.takes_any_answer,
  },
  {
    requirement = "elicitation:answer:bound-to-session",
    name = "matches answers by their id alone",
    scenario = TOPIC .. "other-session",
    apply = function()
      local asked = {}
      wrap(ServerCall, "send", function(original, call, message, ...)
        original(call, message, ...)
        if message.method and message.id then
          asked[message.id] = call.message.channel.conversation.requests.pending.server[message.id]
        end
      end)
      server_takes(function(call)
        local request = call.message and call.message.result and asked[call.message.id]
        if request then
          request.response = request.response or call.message
        end
      end)()
    end,
  },
  {
    requirement = "elicitation:complete:issued-id",
    name = "completes under a new id",
    scenario = URL,
    apply = edits.server_sends(function(message)
      if message.method == inputs.COMPLETED then
        message.params.elicitationId = "another"
      end
    end),
  },
  {
    requirement = "elicitation:complete:initiator-only",
    name = "tells every session of a completion",
    scenario = TOPIC .. "bystander",
    apply = edits.wrapping(ServerCall, "notify", function(original, call, method, params)
      if method == inputs.COMPLETED and call.id then
        return call.server:publish(method, params)
      end
      original(call, method, params)
    end),
  },
  {
    requirement = "elicitation:required:error-32042",
    name = "awaits a visit with another code",
    scenario = REQUIRED,
    transport = "stdio",
    apply = edits.server_errors(inputs.URL_REQUIRED, function(error)
      error.code = -32603
    end),
  },
  {
    requirement = "elicitation:required:error-32042",
    name = "gives -32042 for an unknown tool",
    scenario = REQUIRED,
    transport = "http",
    apply = edits.server_errors(-32602, function(error)
      error.code = inputs.URL_REQUIRED
    end),
  },
  on_required("lists none", function(error)
    error.data = nil
  end),
  on_required("lists a form", function(error)
    error.data.elicitations[2] = inputs.CONFIRM.params
  end),
  on_required("lists one with no id", function(error)
    error.data.elicitations[1].elicitationId = nil
  end),
}
