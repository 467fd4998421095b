-- What a modern client owes a server that keeps no state: a new process if the old one has gone, and
-- distrust of a result whose kind it does not know.
local protocol = require("harness.lua.mcp.protocol")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local layer = { rank = 72 }

---@param application Application
function layer.restart(application)
  local revision = application.client.revision
  application:open()
  application.client.revision = revision
end

---@param application Application
---@param result_type any
---@return boolean
function layer.knows(application, result_type)
  local has_tasks = tasks.has_extension(application.client.capabilities)
  return result_type == nil
    or values.has({ "complete", "input_required", has_tasks and "task" or nil }, result_type)
end

---@param application Application
---@param proceed fun(command: table): Report
---@param command table
---@return Report
function layer.request(application, proceed, command)
  if not protocol.is_modern(application.client.revision) then
    return proceed(command)
  elseif application.client.command and application.client.link.ended then
    layer.restart(application)
  end
  local report = proceed(command)
  local result_type = values.get(report.result, "resultType")
  return layer.knows(application, result_type) and report
    or { error = { message = "unknown resultType " .. values.show(result_type) } }
end

return layer
