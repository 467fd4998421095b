-- Log messages, at the level that a request or a legacy session has asked for.
local builders = require("peers.server.builders")
local logs = require("harness.lua.mcp.logs")
local protocol = require("harness.lua.mcp.protocol")

---@param call ServerCall
local function refuse_level(call)
  call:error(protocol.INVALID_PARAMS, { message = "There is no such log level" })
end

---@param call ServerCall
local function set_level(call)
  if not logs.SEVERITY[call.params.level] then
    return refuse_level(call)
  end
  (call:session() or {}).log_level = call.params.level
  call:result()
end

---@param call ServerCall
local function log_thrice(call)
  local least = call.meta[logs.LEVEL_KEY]
  if not call.modern then
    least = (call:session() or {}).log_level or "info"
  end
  for _, stage in ipairs(logs.reaches("info", least) and { "starting", "working", "finishing" } or {}) do
    call:notify(logs.METHOD, { level = "info", data = stage })
  end
  call:result(builders.tool_result("logged"))
end

---@type Feature
return {
  capabilities = function()
    return { logging = {} }
  end,
  intercept = function(call)
    local level = call.meta[logs.LEVEL_KEY]
    if call.modern and call.server.strict and level ~= nil and not logs.SEVERITY[level] then
      refuse_level(call)
    end
  end,
  legacy = { ["logging/setLevel"] = set_level },
  tools = {
    test_tool_with_logging = builders.tool(log_thrice),
    test_logging_tool = builders.tool(log_thrice),
  },
}
