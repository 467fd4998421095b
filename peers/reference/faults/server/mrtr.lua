-- Servers that ask for input in the wrong way.
local ServerCall = require("peers.server.call")
local builders = require("peers.server.builders")
local edits = require("peers.reference.faults.edits")
local input_flow = require("peers.server.input_flow")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local server_takes = require("peers.reference.faults.server_takes")
local values = require("harness.lua.core.values")

local MRTR = "server/mrtr/"
local ROUND, UNDECLARED = MRTR .. "input-round", MRTR .. "undeclared-input/"

---Takes any state for that of the first round, if it passes the test.
local function trusting(test)
  return edits.wrapping(input_flow, "redeem", function(original, call, script)
    return original(call, script) or test(call.params.requestState, call.params.name) and 1 or nil
  end)
end

local function instead_of_error(code, reply)
  return edits.wrapping(ServerCall, "error", function(original, call, given, options)
    if given == code then
      return call:result(reply)
    end
    original(call, given, options)
  end)
end

local function rewriting(change)
  return edits.wrapping(json, "encode", function(original, value)
    return (change(original(value)))
  end)
end

return {
  {
    requirement = "mrtr:result:declared-inputs-only",
    name = "looks at the capabilities only in the first round",
    scenario = "server/mrtr/undeclared-input/second-round",
    transport = "stdio",
    apply = edits.wrapping(input_flow, "lacking", function(original, call, requests)
      return not call.params.requestState and original(call, requests) or nil
    end),
  },
  {
    requirement = "mrtr:result:has-requests-or-state",
    name = "asks for nothing",
    scenario = ROUND .. "/prompt",
    apply = edits.server_results("prompts/get", function(result)
      result.inputRequests = nil
    end),
  },
  {
    requirement = "mrtr:result:known-input-kinds",
    name = "asks for a ping",
    scenario = ROUND .. "/tool-with-state",
    apply = edits.server_results("tools/call", function(result)
      (result.inputRequests or {}).alive = { method = "ping" }
    end),
  },
  {
    requirement = "mrtr:result:declared-inputs-only",
    name = "assumes that every client has roots",
    scenario = UNDECLARED .. "roots",
    field_bug = "F08",
    apply = server_takes(function(call)
      (call.meta[protocol.META.client_capabilities] or {}).roots = {}
    end),
  },
  {
    requirement = "mrtr:round:completes",
    name = "does not read the state",
    scenario = ROUND .. "/tool-with-state",
    apply = server_takes(function(call)
      call.params.requestState = nil
    end),
  },
  {
    requirement = "mrtr:result:supported-requests-only",
    name = "asks for input before it lists",
    scenario = MRTR .. "other-requests",
    apply = edits.server_results("resources/templates/list", function(result)
      result.resultType, result.requestState = "input_required", "later"
    end),
  },
  {
    requirement = "mrtr:result:unique-keys",
    name = "writes a key twice, once with an escape",
    scenario = ROUND .. "/roots",
    apply = rewriting(function(text)
      return text:gsub('"inputRequests":{', '%0"client\\u005froots" : {"method":"roots/list"},')
    end),
  },
  {
    name = "has the key of an input request elsewhere in the result too",
    scenario = ROUND .. "/roots",
    transport = "stdio",
    apply = rewriting(function(text)
      return text:gsub('"inputRequests":{', '"note":{"client_roots":"\\"client_roots\\":{\\\\"},%0')
    end),
  },
  {
    requirement = "mrtr:round:survives-abandonment",
    name = "takes no new call while one awaits its retry",
    scenario = MRTR .. "abandoned",
    apply = server_takes(function(call)
      local state = call.server.state
      if call.method == "tools/call" then
        call.params.name = state.is_waiting and not call.params.requestState and "busy" or call.params.name
        state.is_waiting = not call.params.requestState
      end
    end),
  },
  {
    requirement = "mrtr:capability:missing-32021",
    name = "refuses with -32602",
    scenario = UNDECLARED .. "elicitation",
    apply = edits.server_errors(protocol.MISSING_CAPABILITY, function(error)
      error.code = protocol.INVALID_PARAMS
    end),
  },
  {
    requirement = "mrtr:capability:missing-32021",
    name = "names the wrong capability",
    scenario = UNDECLARED .. "required",
    transport = "stdio",
    apply = edits.server_errors(protocol.MISSING_CAPABILITY, function(error)
      error.data.requiredCapabilities = { roots = {} }
    end),
  },
  {
    requirement = "mrtr:capability:lists-all-missing",
    name = "names one missing capability of several",
    scenario = UNDECLARED .. "one-of-several",
    transport = "stdio",
    apply = edits.server_errors(protocol.MISSING_CAPABILITY, function(error)
      error.data.requiredCapabilities = { sampling = {} }
    end),
  },
  {
    requirement = "mrtr:capability:missing-400",
    name = "gives -32021 with status 200",
    scenario = UNDECLARED .. "required",
    apply = edits.server_errors(protocol.MISSING_CAPABILITY, function()
      return 200
    end),
  },
  {
    name = "finishes without input that was not declared",
    scenario = { UNDECLARED .. "elicitation", UNDECLARED .. "url-mode" },
    transport = "http",
    apply = instead_of_error(protocol.MISSING_CAPABILITY, builders.tool_result("done without")),
  },
  {
    requirement = "mrtr:state:tampering-refused",
    name = "takes any state",
    scenario = MRTR .. "tampered-state",
    transport = "http",
    apply = trusting(tostring),
  },
  {
    requirement = "mrtr:state:tampering-refused",
    name = "verifies only the beginning of a state",
    scenario = MRTR .. "tampered-state",
    transport = "stdio",
    apply = trusting(function(state, name)
      return state:sub(1, 8) == name:sub(1, 8)
    end),
  },
  {
    name = "refuses bad state with a tool error",
    scenario = MRTR .. "*-state",
    transport = "stdio",
    apply = instead_of_error(protocol.INVALID_PARAMS, builders.tool_failure("no")),
  },
  {
    requirement = "mrtr:state:bound-to-request",
    name = "takes the state of another tool",
    scenario = MRTR .. "foreign-state",
    apply = trusting(function(state)
      return state:find("request_state")
    end),
  },
  {
    requirement = "mrtr:state:bound-to-request",
    name = "takes the state of another tool's second round",
    scenario = MRTR .. "foreign-state",
    apply = trusting(function(state)
      return state:find("multi_round.2", 1, true)
    end),
  },
  {
    requirement = "mrtr:round:takes-answers",
    name = "overlooks the answers of every other retry",
    scenario = MRTR .. "input-round/tool",
    apply = function()
      local retries = 0
      edits.wrapping(input_flow, "answers_to", function(original, requests, responses)
        retries = retries + (responses and 1 or 0)
        return retries % 2 == 0 and original(requests, responses) or nil
      end)()
    end,
  },
  {
    requirement = "mrtr:state:single-use",
    name = "forgets that a state was spent",
    scenario = MRTR .. "replayed-state",
    apply = edits.wrapping(input_flow, "redeem", function(original, call)
      return original(call, {})
    end),
  },
  {
    requirement = "mrtr:responses:validated",
    name = "takes any object for an answer",
    scenario = MRTR .. "invalid-answers",
    apply = edits.wrapping(input_flow, "is_valid", function(_, _, answer)
      return values.is_object(answer)
    end),
  },
  {
    requirement = "mrtr:responses:malformed-error",
    name = "overlooks inputResponses that is no object",
    scenario = MRTR .. "invalid-answers",
    apply = edits.wrapping(input_flow, "is_malformed", function() end),
  },
  {
    requirement = "mrtr:responses:ignores-surplus",
    name = "refuses a second answer",
    scenario = MRTR .. "surplus-answers",
    apply = edits.wrapping(input_flow, "is_malformed", function(_, call)
      return values.keys(call.params.inputResponses or {})[2]
    end),
  },
  {
    requirement = "mrtr:responses:asks-again",
    name = "gives an error for a missing answer",
    scenario = MRTR .. "missing-answers",
    apply = edits.server_sends(function(message, call)
      if values.get(message.result, "inputRequests") and call.params.inputResponses then
        message.result, message.error = nil, { code = protocol.INVALID_PARAMS, message = "incomplete" }
      end
    end),
  },
}
