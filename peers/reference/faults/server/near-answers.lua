-- Servers whose handling of answers, and of the state that comes with them, is almost right.
local edits = require("peers.reference.faults.edits")
local forms = require("harness.lua.mcp.input.forms")
local input_flow = require("peers.server.input_flow")
local inputs = require("harness.lua.mcp.inputs")
local json = require("native.json")
local sampling = require("harness.lua.mcp.input.sampling")
local server_takes = require("peers.reference.faults.server_takes")
local support = require("harness.lua.mcp.input.support")
local values = require("harness.lua.core.values")

local MODERN, LEGACY = "2026-07-28", "2025-11-25"

local function fault(requirement, name, scenario, revision, apply)
  return {
    requirement = requirement,
    name = name,
    scenario = "server/" .. scenario,
    revision = revision,
    transport = "stdio",
    apply = apply,
  }
end

local function overlooking(keyword)
  return edits.wrapping(forms, "fits", function(original, schema, content)
    return original(json.decode((json.encode(schema):gsub('"' .. keyword .. '"', '"x"'))), content)
  end)
end

local function keeping_one_answer()
  local latest
  edits.server_results("tools/call", function(result)
    local block = values.get(result, "content", 1)
    if block and latest then
      block.text = block.text .. json.encode(latest)
    end
  end)()
  server_takes(function(call)
    latest = values.get(call.params, "inputResponses", "step1") or latest
  end)()
end

local function keeping_roots()
  local first
  edits.wrapping(input_flow, "answers_to", function(original, requests, responses)
    first = first or original(requests, responses)
    return first
  end)()
end

local VALIDATES, WRONG = "elicitation:answer:server-validates", "input/wrong-answer/elicitation"

return {
  fault(VALIDATES, "does not miss a required field", WRONG, MODERN, overlooking("required")),
  fault(VALIDATES, "takes any text for a choice", WRONG, LEGACY, overlooking("enum")),
  fault(
    "mrtr:round:own-answers",
    "has one place for all first answers",
    "mrtr/interleaved",
    MODERN,
    keeping_one_answer
  ),
  fault("roots:changes:tolerated", "keeps the first roots", "roots/change", LEGACY, keeping_roots),
  fault(
    "mrtr:responses:validated",
    "takes anything for roots",
    "mrtr/invalid-answers",
    MODERN,
    edits.wrapping(input_flow, "is_valid", function(original, request, answer)
      return request.method == inputs.ROOTS and answer ~= nil or original(request, answer)
    end)
  ),
  fault(
    "mrtr:state:single-use",
    "spends a state only for the same answer",
    "mrtr/replayed-state",
    MODERN,
    edits.wrapping(input_flow, "redeem", function(original, call, script)
      return original(call, script)
        or values.get(call.params, "inputResponses", "confirm", "content", "ok") == false and 1
        or nil
    end)
  ),
  fault(
    "elicitation:request:declared-mode",
    "takes any mode for URLs",
    "mrtr/undeclared-input/url-mode",
    MODERN,
    edits.wrapping(support, "has_mode", function(original, capabilities, mode)
      return values.get(capabilities, "elicitation", "form") ~= nil or original(capabilities, mode)
    end)
  ),
  fault(
    "message:members:reads-any-form",
    "looks for a tool use only in the first block",
    "sampling/tool-loop",
    LEGACY,
    edits.wrapping(sampling, "blocks", function(original, message, kind)
      return values.get(message, "content", 1, "type") == "text" and {} or original(message, kind)
    end)
  ),
}
