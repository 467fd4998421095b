-- The tasks that one receiver holds.
local values = require("harness.lua.core.values")

---@class Store
---@field tasks Task[] oldest first
local Store = {}
Store.__index = Store

---@param state table that of a server or an application
---@return Store
function Store.of(state)
  state[Store] = state[Store] or setmetatable({ tasks = {} }, Store)
  return state[Store]
end

---@param task Task
---@return Task
function Store:add(task)
  self.tasks = values.filter(self.tasks, function(kept)
    return not kept:has_expired()
  end)
  table.insert(self.tasks, task)
  return task
end

---@param owner any
---@return Task[]
function Store:all(owner)
  return values.filter(self.tasks, function(task)
    return task.owner == owner
  end)
end

---@param id any
---@param owner any
---@return Task?
function Store:find(id, owner)
  return values.filter(self.tasks, function(task)
    return task.id == id and task.owner == owner
  end)[1]
end

return Store
