-- Over HTTP, leaves out tools with an invalid x-mcp-header, and learns a tool's headers anew when
-- they are refused. The scripted client adds the headers themselves.
local mirroring = require("harness.lua.mcp.mirroring")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local layer = { rank = 35 }

---@param report Report
---@return Report
function layer.without_invalid_tools(report)
  local tools = values.get(report.result, "tools")
  return tools
      and {
        result = values.merge(report.result, { tools = values.filter(tools, mirroring.valid_annotations) }),
      }
    or report
end

---@param report Report
---@return boolean
function layer.calls_for_relisting(report)
  return values.get(report.error, "code") == protocol.HEADER_MISMATCH
end

---@param application Application
---@param proceed fun(command: table): Report
---@param command table
---@return Report
function layer.request(application, proceed, command)
  local report, client = proceed(command), application.client
  if not client.url or not protocol.is_modern(client.revision) then
    return report
  elseif command.method == "tools/list" then
    return layer.without_invalid_tools(report)
  elseif command.method == "tools/call" and layer.calls_for_relisting(report) then
    client:list("tools/list", "tools")
    return proceed(command)
  end
  return report
end

return layer
