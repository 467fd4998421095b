-- The methods of both kinds of task.
local Store = require("peers.tasks.store")
local hosting = require("peers.tasks.hosting")
local protocol = require("harness.lua.mcp.protocol")
local receiver = require("peers.tasks.receiver")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

---@param act fun(task: Task, call: ServerCall): table?
---@return Reply
local function about_one(act)
  return function(call)
    if not hosting.is_enabled(call) then
      return hosting.demand_extension(call)
    end
    local task = Store.of(call.server.state):find(call.params.taskId, hosting.owner_of(call))
    if task then
      call:result(act(task, call))
    else
      call:error(protocol.INVALID_PARAMS, { message = "There is no such task" })
    end
  end
end

---@param call ServerCall
local function serve_legacy(call)
  if not hosting.is_enabled(call) then
    return call:error(protocol.METHOD_NOT_FOUND)
  end
  local ending = receiver[call.method]({
    params = call.params,
    store = Store.of(call.server.state),
    owner = hosting.owner_of(call),
    notify = function(method, params)
      call:notify(method, params)
    end,
    ask = function(method, params)
      return values.get(call:ask(method, params), "result")
    end,
  })
  hosting.conclude(call, ending)
end

---@param call ServerCall
local function screen_listen(call)
  local ids = values.get(call.params, "notifications", "taskIds")
  if ids ~= nil and not hosting.is_enabled(call) then
    hosting.demand_extension(call)
  elseif ids ~= nil then
    local store, owner = Store.of(call.server.state), hosting.owner_of(call)
    call.honoured = {
      taskIds = values.filter(values.array(ids), function(id)
        return store:find(id, owner)
      end),
    }
  end
end

---@param call ServerCall
local function screen_tool_call(call)
  local tool = call.server.tools[call.params.name]
  local support = tool and tasks.support_of(tool.listed)
  if call.params.task ~= nil and support == "forbidden" then
    call:error(protocol.METHOD_NOT_FOUND, { message = "This tool does not run as a task" })
  elseif call.params.task == nil and support == "required" then
    call:error(protocol.METHOD_NOT_FOUND, { message = "This tool runs only as a task" })
  end
end

local legacy = {}
for method in pairs(receiver) do
  legacy[method] = serve_legacy
end

---@type Feature
return {
  capabilities = function(revision)
    return protocol.is_modern(revision) and tasks.DECLARING
      or revision == tasks.REVISION and { tasks = tasks.SERVER_OFFER }
      or nil
  end,
  intercept = function(call)
    if call.modern and call.method == "subscriptions/listen" then
      screen_listen(call)
    elseif not call.modern and call.method == "tools/call" and hosting.is_enabled(call) then
      screen_tool_call(call)
    end
  end,
  modern = {
    ["tasks/get"] = about_one(function(task)
      return task:details()
    end),
    ["tasks/update"] = about_one(function(task, call)
      for key, answer in pairs(values.object(call.params.inputResponses)) do
        task:answer(key, answer)
      end
    end),
    ["tasks/cancel"] = about_one(function(task)
      task:cancel()
    end),
  },
  legacy = legacy,
}
