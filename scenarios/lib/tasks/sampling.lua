-- Calls the fixture that has the client sample as a task of 2025-11-25, and plays that task.
local Scripted = require("scenarios.lib.tasks.scripted")
local inputs = require("harness.lua.mcp.inputs")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local METHOD = inputs.SAMPLE.method

---@param t Context
---@param offer table the client's tasks capability
---@param script TaskScript
---@return ScriptedTask task
---@return Call outcome of the tool
---@return Message? asked the server's request for a sample
return function(t, offer, script)
  local params = { name = t:fixture("test_task_sampling"), arguments = {} }
  local task = Scripted.new(t, values.merge(script, { ending = { result = inputs.ANSWERS[METHOD] } }))
  local client = t:client({ capabilities = { sampling = {}, elicitation = {}, tasks = offer } })
  local asked
  client:on(METHOD, function(request)
    asked = request
    local is_task = request.params.task ~= nil and tasks.takes(client.capabilities, METHOD)
    return is_task and task:handle() or inputs.ANSWERS[METHOD]
  end)
  client:on("tasks/get", function()
    if task.is_gone then
      return nil, { code = protocol.INVALID_PARAMS }
    end
    return task:poll()
  end)
  client:on("tasks/cancel", function()
    local state = task:cancel()
    task.is_gone = script.vanishes
    return state
  end)
  client:on("tasks/list", function(request)
    local is_first = request.params.cursor == nil
    return {
      tasks = is_first and json.array() or { task:state() },
      nextCursor = is_first and "a+b/c== 007" or nil,
    }
  end)
  client:on("tasks/result", function()
    task.fetched_at = task.fetched_at or task:step().status
    return task:fetch().result
  end)
  client:open_stream()
  local outcome = client:request("tools/call", params)
  return task, outcome, asked
end
