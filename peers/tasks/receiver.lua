-- The task methods of 2025-11-25, which a client serves just as a server does.
local json = require("native.json")
local protocol = require("peers.protocol")
local tasks = require("harness.runtime.tasks")
local terms = require("peers.tasks.terms")
local values = require("harness.runtime.values")

local PAGE_SIZE = 2

---One request about tasks.
---@class Inquiry
---@field params table
---@field store Store
---@field owner? any
---@field notify fun(method: string, params: table)
---@field ask? fun(method: string, params: table): any

---@type table<string, fun(inquiry: Inquiry): Ending>
local receiver = {}

---@param message string
---@return Ending
local function refusal(message)
  return { error = { code = protocol.INVALID_PARAMS, message = message } }
end

---@param act fun(job: Job, inquiry: Inquiry): Ending
---@return fun(inquiry: Inquiry): Ending
local function about_one(act)
  return function(inquiry)
    local job = inquiry.store:find(inquiry.params.taskId, inquiry.owner)
    return job and act(job, inquiry) or refusal("There is no such task")
  end
end

---@param job Job
---@param inquiry Inquiry
local function relay_next(job, inquiry)
  local message = table.remove(job.outbox, 1)
  if message.key then
    tasks.spawn(function()
      job:answer(message.key, inquiry.ask(message.method, message.params))
    end)
  else
    inquiry.notify(message.method, message.params)
  end
end

receiver["tasks/get"] = about_one(function(job)
  return { result = job:summary() }
end)

receiver["tasks/cancel"] = about_one(function(job)
  if job:is_over() then
    return refusal("The task has already ended")
  end
  job:cancel()
  return { result = job:summary() }
end)

-- What the task has to say travels with this request, for as long as it waits.
receiver["tasks/result"] = about_one(function(job, inquiry)
  while job.outbox[1] or not job:is_over() do
    if job.outbox[1] then
      relay_next(job, inquiry)
    end
    tasks.wait(function()
      return job.outbox[1] or job:is_over()
    end)
  end
  local ending = assert(job.ending)
  return ending.error and ending or { result = terms.tagged(ending.result, job.id) }
end)

receiver["tasks/list"] = function(inquiry)
  local cursor, jobs, first = inquiry.params.cursor, inquiry.store:all(inquiry.owner), nil
  for i, job in ipairs(jobs) do
    first = job.id == cursor and i or first
  end
  if cursor ~= nil and not first then
    return refusal("There is no such cursor")
  end
  first = first or 1
  local page = json.array()
  for i = first, math.min(#jobs, first + PAGE_SIZE - 1) do
    page[#page + 1] = jobs[i]:summary()
  end
  return { result = { tasks = page, nextCursor = values.get(jobs, first + PAGE_SIZE, "id") } }
end

return receiver
