-- Asking a server for log messages, in the way of each era.
local logs = require("harness.lua.mcp.logs")
local probes = require("scenarios.lib.probes")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local logging = {}

---Ends the scenario unless the server has a fixture tool that logs. Of the official suite's two, one is
---meant for each era.
---@param t Context
---@return string name
function logging.tool(t)
  local is_per_request = protocol.is_modern(t.revision) and t:has_fixture("test_logging_tool")
  return t:fixture(is_per_request and "test_logging_tool" or "test_tool_with_logging")
end

---@param params table
---@param level any
---@return table params of a modern request that names the level
function logging.at_level(params, level)
  return values.merge(params, { _meta = { [logs.LEVEL_KEY] = level } })
end

---Calls a tool with logs wanted from a level up.
---@param t Context
---@param client Client
---@param tool string
---@param level? string none, on a modern request
---@param bend? Bend
---@return Message[] logs that came from the call on
---@return Call
function logging.call(t, client, tool, level, bend)
  local params = { name = tool, arguments = {} }
  if not protocol.is_modern(t.revision) then
    t:control(client:request("logging/setLevel", { level = level }))
    -- A level that is refused leaves this one in force.
    if values.get(t.circumstances, "after-error") then
      local wrong = client:request("logging/setLevel", { level = "verbose" }, { deliberate = true })
      if wrong.ok then
        t:control(client:request("logging/setLevel", { level = level }))
      end
    end
  elseif level then
    params = logging.at_level(params, level)
  end
  local call = client:request("tools/call", params, bend)
  probes.follow_up(client)
  return values.filter(client.notifications, function(notification)
    return notification.method == logs.METHOD and call.request and notification.seq > call.request.seq
  end),
    call
end

return logging
