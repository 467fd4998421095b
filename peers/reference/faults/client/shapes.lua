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

local function with_icon(source)
  return edits.client_sends(function(message)
    local params = message.params or {}
    values.object(params.clientInfo or values.get(params._meta, META.client_info)).icons =
      { { src = source } }
  end)
end

return {
  {
    name = "has an icon",
    scenario = "client/tools/content",
    transport = "http",
    apply = with_icon("data:image/png;base64,AAAA"),
  },
  {
    requirement = "icons:definition:client:well-formed",
    name = "gives the path of a file as its icon",
    scenario = "client/tools/content",
    transport = "http",
    apply = with_icon("assets/icon.png"),
  },
  fault(
    "input",
    "answers sampling with an image that is not in Base64",
    "client/sampling/answer",
    edits.client_sends(function(message)
      for _, answer in pairs(values.get(message.params, "inputResponses") or { message.result }) do
        answer.content = { type = "image", mimeType = "image/png", data = "data:image/png;base64,AAAA" }
      end
    end)
  ),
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
