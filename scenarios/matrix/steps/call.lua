local arguments = require("scenarios.lib.arguments")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local get = values.get

---@param step TourStep
---@param option string NAME or NAME=JSON
---@return table params
local function params_of(step, option)
  local name, given = option:match("^([^=]+)=?(.*)")
  for _, message in ipairs(given == "" and step.tour.messages or {}) do
    local tool = message:tool(name)
    if tool then
      return { name = name, arguments = arguments.fitting(tool.inputSchema, step.t.revision) or {} }
    end
  end
  return { name = name, arguments = json.decode(given) or {} }
end

---@param step TourStep
---@return boolean whether the server turned the call down for its name, its arguments or what it needs
local function is_turned_down(step)
  local result, refusal =
    step:seen("server", "result", "tools/call")[1], step:seen("server", "error", "tools/call")[1]
  return get(result, "body", "isError") == true
    or get(result, "body", "resultType") == "input_required"
    or values.has({ protocol.INVALID_PARAMS, protocol.MISSING_CAPABILITY }, get(refusal, "error", "code"))
end

---@type TourStepDeclaration
return {
  name = "call",
  run = function(step)
    local named = step.tour.calls[1]
    if not (named or step:server_has("tools")) then
      return step.lacks("the server declares no tools")
    elseif not (named or step:has_fixture("test_simple_text")) then
      return step.skips('needs a tool that it may call: name one under "call", or use a fixture server')
    end
    local params = named and params_of(step, named) or { name = "test_simple_text", arguments = {} }
    local outcome = step:request("tools/call", params)
    local trouble = step:trouble_with(outcome)
    if named and trouble and is_turned_down(step) and not step:broken_by("client", step.first_break) then
      return step:misses(("the tool %s did not run: %s"):format(params.name, trouble.reason))
    end
    return trouble or step:lost_text(outcome)
  end,
}
