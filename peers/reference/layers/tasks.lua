-- Follows the tasks that a server makes of tool calls.
local Poller = require("peers.tasks.poller")
local input = require("peers.reference.layers.input")
local protocol = require("harness.lua.mcp.protocol")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local get = values.get

local layer = { rank = 40, features = { "tasks", "tasks-auto", "tasks-extension", "tasks-input" } }

---@param application Application
---@param command table
---@return boolean augments whether to ask a server of 2025-11-25 for a task
function layer.augments(application, command)
  ---@type Message?
  local latest = application.state[layer]
  if not latest or latest.revision ~= tasks.REVISION or command.method ~= "tools/call" then
    return false
  end
  local support = tasks.support_of(latest:tool(get(command.params, "name")))
  return tasks.takes(latest:capabilities("server"), command.method)
    and (support == "required" or (support == "optional" and command.task == true))
end

---@param application Application
---@param command table
---@param task table
---@return Report
function layer.follow(application, command, task)
  local client = application.client
  local poller = Poller.new({
    is_modern = protocol.is_modern(client.revision),
    timeout_ms = command.timeout_ms,
    ask = function(method, params)
      return application.report(client:request(method, params))
    end,
    answer = function(request)
      return (input.answer(application, request))
    end,
    show = function(state)
      application.tell({ event = "task", id = command.id, task = state })
    end,
  })
  application.calls[command.id] = poller --[[@as Call]]
  return poller:follow(task)
end

---@param application Application
---@param command table
---@param handle table a result that the extension tags as a task
---@return Report
function layer.take_handle(application, command, handle)
  if command.method == "tools/call" and tasks.has_extension(application.client.capabilities) then
    return layer.follow(application, command, handle)
  end
  return { error = { message = "a task is no answer to this request" } }
end

---@param application Application
---@param proceed fun(command: table): Report
---@param command table
---@return Report
function layer.request(application, proceed, command)
  local augments = layer.augments(application, command)
  local params = augments and values.merge(command.params, { task = {} }) or command.params
  local report = proceed(values.merge(command, { params = params }))
  if augments and values.is_object(get(report.result, "task")) then
    return layer.follow(application, command, report.result.task)
  elseif get(report.result, "resultType") == "task" and command.method ~= "tasks/get" then
    return layer.take_handle(application, command, report.result)
  end
  return report
end

---@param application Application
---@param proceed fun(message: Message)
---@param message Message
function layer.receive(application, proceed, message)
  application.state[layer] = message
  proceed(message)
end

return layer
