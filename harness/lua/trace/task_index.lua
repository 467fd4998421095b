-- The tasks of one conversation, of either kind, with the requests that made them.
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

-- A proxy may run for days.
local MOST_KEPT = 4096

---@class KnownTask
---@field id string
---@field request Message
---@field handle Message
---@field ending? Message the first to report that it has ended
---@field is_cancelled? boolean its requestor has asked for that
---@field asked table<string, any> the input requests that it has shown, by key

---@class TaskIndex
---@field by_id table<string, KnownTask>
---@field ids string[] a ring
---@field count integer
local TaskIndex = {}
TaskIndex.__index = TaskIndex

---@return TaskIndex
function TaskIndex.new()
  return setmetatable({ by_id = {}, ids = {}, count = 0 }, TaskIndex)
end

---Either side of a legacy session can run tasks, and chooses their ids by itself.
---@param message Message
---@param id string
---@return string
local function key_of(message, id)
  local asker = message.request or message.kind == "request" and message
  local is_servers = asker and asker.from == "client" or not asker and message.from == "server"
  return (is_servers and "server " or "client ") .. id
end

---@param message Message
---@param id any
---@return KnownTask?
function TaskIndex:find(message, id)
  return type(id) == "string" and self.by_id[key_of(message, id)] or nil
end

---@param message Message
function TaskIndex:learn(message)
  local id = message:task_id()
  if not id then
    return
  end
  local state = tasks.handle(message)
  if state then
    local slot, key = self.count % MOST_KEPT + 1, key_of(message, id)
    self.by_id[self.ids[slot] or key] = nil
    self.by_id[key] = { id = id, request = message.request, handle = message, asked = {} }
    self.ids[slot], self.count = key, self.count + 1
  end
  local task = self:find(message, id)
  if task and message.kind == "request" then
    task.is_cancelled = task.is_cancelled or message.method == "tasks/cancel"
  elseif task and values.get(message.request, "method") ~= "tasks/result" then
    state = state or message.body
    task.ending = task.ending or tasks.TERMINAL[state.status] and message:outline()
    task.asked = values.merge(task.asked, values.object(state.inputRequests))
  end
end

return TaskIndex
