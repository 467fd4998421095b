-- How the scripted server runs a tool as a task.
local Store = require("peers.tasks.store")
local Task = require("peers.tasks.task")
local protocol = require("harness.lua.mcp.protocol")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local hosting = {}

---@param call ServerCall
---@return boolean enabled whether this request may have to do with tasks
function hosting.is_enabled(call)
  if call.modern then
    return tasks.has_extension(call.message:capabilities("client"))
  end
  local revision = call.message.revision
  return revision == tasks.REVISION and tasks.takes(call.server:offers(revision), "tools/call")
end

---@param call ServerCall
---@return boolean
function hosting.wants_task(call)
  return hosting.is_enabled(call) and (call.modern or call.params.task ~= nil)
end

---@param call ServerCall
---@return any owner a legacy session, or else whoever has the same credentials
function hosting.owner_of(call)
  return not call.modern and call:session() or call.headers.authorization
end

---@param call ServerCall
function hosting.demand_extension(call)
  call:error(protocol.MISSING_CAPABILITY, { data = { requiredCapabilities = tasks.DECLARING } })
end

---@param call ServerCall
---@param ending Ending
function hosting.conclude(call, ending)
  if ending.error then
    call:error(ending.error.code, ending.error)
  else
    call:result(ending.result)
  end
end

---@param server Server
---@param task Task
function hosting.announce(server, task)
  for _, listen in ipairs(server.subscriptions) do
    if listen:is_open() and values.has(values.get(listen.honoured, "taskIds"), task.id) then
      listen:notify("notifications/tasks", task:details())
    end
  end
end

---Answers with a handle, and does the work behind it.
---@param call ServerCall
---@param work Work
function hosting.start(call, work)
  local task = Task.start({
    is_modern = call.modern,
    owner = hosting.owner_of(call),
    ttl = not call.modern and values.get(call.params, "task", "ttl") or nil,
    token = call.meta.progressToken,
    on_change = function(changed)
      hosting.announce(call.server, changed)
    end,
  }, work)
  local summary = Store.of(call.server.state):add(task):summary()
  call:result(call.modern and values.merge(summary, { resultType = "task" }) or { task = summary })
end

return hosting
