-- One task of either kind, on the side that does the work.
local hub = require("native.io")
local protocol = require("peers.protocol")
local tasks = require("harness.runtime.tasks")
local terms = require("peers.tasks.terms")
local values = require("harness.runtime.values")

local LONGEST_TTL_MS = 600000
local POLL_INTERVAL_MS = 5

---@alias Work fun(job: Job): Ending

---@class JobOptions
---@field is_modern? boolean it is a task of the extension
---@field owner? any who alone may see it
---@field ttl? any as it was asked for
---@field token? any the progress token of its request
---@field on_change? fun(job: Job)

---@class Job: JobOptions
---@field id string
---@field status string
---@field began number
---@field created string
---@field updated string
---@field ending? Ending
---@field questions table<string, table> the input requests that it waits on
---@field answers table<string, any>
---@field outbox { method: string, params: table, key?: string }[] for a requestor of 2025-11-25
local Job = {}
Job.__index = Job

---@return string
function Job.new_id()
  return ("%016x%016x"):format(math.random(0), math.random(0))
end

---The work begins when the caller next waits.
---@param options JobOptions
---@param work Work
---@return Job
function Job.start(options, work)
  local now = terms.now()
  local self = setmetatable(
    values.merge(options, {
      id = Job.new_id(),
      status = "working",
      ttl = math.min(math.type(options.ttl) and options.ttl or LONGEST_TTL_MS, LONGEST_TTL_MS),
      began = hub.now(),
      created = now,
      updated = now,
      questions = {},
      answers = {},
      outbox = {},
    }),
    Job
  )
  tasks.spawn(function()
    self:finish(work(self))
  end)
  return self
end

---@return boolean
function Job:is_over()
  return terms.TERMINAL[self.status] or false
end

---@return boolean
function Job:has_expired()
  return hub.now() > self.began + self.ttl
end

---@param status string
function Job:move(status)
  self.status, self.updated = status, terms.now()
  table.insert(self.outbox, { method = "notifications/tasks/status", params = self:summary() })
  if self.on_change then
    self.on_change(self)
  end
end

---@param status string
---@param ending Ending
function Job:settle(status, ending)
  if not self:is_over() then
    self.ending, self.questions, self.outbox = ending, {}, {}
    self:move(status)
  end
end

---The two kinds disagree on whether a tool's own error fails the task.
---@param ending Ending
function Job:finish(ending)
  local has_failed = ending.error or (values.get(ending.result, "isError") and not self.is_modern)
  self:settle(has_failed and "failed" or "completed", ending)
end

function Job:cancel()
  self:settle("cancelled", { error = { code = protocol.INVALID_PARAMS, message = "The task was cancelled" } })
end

---For the work: takes this long, unless the task is cancelled.
---@param ms number
function Job:pause(ms)
  tasks.wait(function()
    return self:is_over()
  end, ms)
end

---For the work: reports progress, if that was asked for.
---@param progress number
function Job:report(progress)
  if self.token ~= nil then
    local params = terms.tagged({ progressToken = self.token, progress = progress }, self.id)
    table.insert(self.outbox, { method = "notifications/progress", params = params })
  end
end

---For the work: waits for input.
---@param questions table<string, table>
---@return table<string, any> answers which lack some if the task was cancelled
function Job:ask(questions)
  self.questions = values.merge(questions)
  self:move("input_required")
  for key, request in pairs(questions) do
    local params = terms.tagged(request.params, self.id)
    table.insert(self.outbox, { method = request.method, params = params, key = key })
  end
  tasks.wait(function()
    return not next(self.questions)
  end)
  return self.answers
end

---@param key string
---@param answer any
function Job:answer(key, answer)
  if self.questions[key] then
    self.questions[key], self.answers[key] = nil, answer
    if not next(self.questions) then
      self:move("working")
    end
  end
end

---@return table task as a handle has it
function Job:summary()
  return {
    taskId = self.id,
    status = self.status,
    statusMessage = self.status == "failed" and "The work went wrong" or nil,
    createdAt = self.created,
    lastUpdatedAt = self.updated,
    [self.is_modern and "ttlMs" or "ttl"] = self.ttl,
    [self.is_modern and "pollIntervalMs" or "pollInterval"] = POLL_INTERVAL_MS,
  }
end

---@return table task with what the extension adds for its status
function Job:details()
  local waiting = self.status == "input_required" and { inputRequests = self.questions } or nil
  return values.merge(self:summary(), waiting, self.status ~= "cancelled" and self.ending or nil)
end

return Job
