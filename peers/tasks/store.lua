-- The tasks that one receiver holds.
local values = require("harness.runtime.values")

---@class Store
---@field jobs Job[] oldest first
local Store = {}
Store.__index = Store

---@param state table that of a server or an application
---@return Store
function Store.of(state)
  state[Store] = state[Store] or setmetatable({ jobs = {} }, Store)
  return state[Store]
end

---@param job Job
---@return Job
function Store:add(job)
  self.jobs = values.filter(self.jobs, function(kept)
    return not kept:has_expired()
  end)
  table.insert(self.jobs, job)
  return job
end

---@param owner any
---@return Job[]
function Store:all(owner)
  return values.filter(self.jobs, function(job)
    return job.owner == owner
  end)
end

---@param id any
---@param owner any
---@return Job?
function Store:find(id, owner)
  return values.filter(self.jobs, function(job)
    return job.id == id and job.owner == owner
  end)[1]
end

return Store
