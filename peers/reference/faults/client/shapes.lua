-- Clients whose messages have a member missing, or of the wrong type.
local META = require("harness.lua.mcp.protocol").META
local edits = require("peers.reference.faults.edits")
local json = require("native.json")
local values = require("harness.lua.core.values")

local function fault(area, name, scenario, apply)
  return {
    requirement = "shape:client:" .. area,
    name = name,
    scenario = scenario,
    transport = "http",
    apply = apply,
  }
end

return {
  fault(
    "lifecycle",
    "gives its version as a number",
    "client/tools/content",
    edits.client_sends(function(message)
      local params = message.params or {}
      values.object(params.clientInfo or values.get(params._meta, META.client_info)).version = 1
    end)
  ),
  fault(
    "requests",
    "sends null arguments",
    "client/tools/content",
    edits.client_requests("tools/call", function(params)
      params.arguments = json.null
    end)
  ),
  fault(
    "input",
    "answers sampling without naming the model",
    "client/sampling/answer",
    edits.client_sends(function(message)
      for _, answer in pairs(values.get(message.params, "inputResponses") or { message.result }) do
        answer.model = nil
      end
    end)
  ),
}
