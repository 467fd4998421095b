-- One task of either kind, on the side that does the work.
local coroutines = require("harness.lua.core.coroutines")
local event_loop = require("native.io")
local protocol = require("harness.lua.mcp.protocol")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local LONGEST_TTL_MS = 600000
local POLL_INTERVAL_MS = 5

---@alias Work fun(task: Task): Ending

---@class TaskOptions
---@field is_modern? boolean it is a task of the extension
---@field owner? any who alone may see it
---@field ttl? any as it was asked for
---@field token? any the progress token of its request
---@field on_change? fun(task: Task)

---@class Task: TaskOptions
---@field id string
---@field status string
---@field began number
---@field created string
---@field updated string
---@field ending? Ending
---@field questions table<string, table> the input requests that it waits on
---@field answers table<string, any>
---@field outbox { method: string, params: table, key?: string }[] for a requestor of 2025-11-25
local Task = {}
Task.__index = Task

---@return string
function Task.new_id()
  return ("%016x%016x"):format(math.random(0), math.random(0))
end

---The work begins when the caller next waits.
---@param options TaskOptions
---@param work Work
---@return Task
function Task.start(options, work)
  local now = tasks.now()
  local self = setmetatable(
    values.merge(options, {
      id = Task.new_id(),
      status = "working",
      ttl = math.min(math.type(options.ttl) and options.ttl or LONGEST_TTL_MS, LONGEST_TTL_MS),
      began = event_loop.now(),
      created = now,
      updated = now,
      questions = {},
      answers = {},
      outbox = {},
    }),
    Task
  )
  coroutines.spawn(function()
    self:finish(work(self))
  end)
  return self
end

---@return boolean
function Task:is_over()
  return tasks.TERMINAL[self.status] or false
end

---@return boolean
function Task:has_expired()
  return event_loop.now() > self.began + self.ttl
end

---@param status string
function Task:move(status)
  self.status, self.updated = status, tasks.now()
  table.insert(self.outbox, { method = "notifications/tasks/status", params = self:summary() })
  if self.on_change then
    self.on_change(self)
  end
end

---@param status string
---@param ending Ending
function Task:settle(status, ending)
  if not self:is_over() then
    self.ending, self.questions, self.outbox = ending, {}, {}
    self:move(status)
  end
end

---The two kinds disagree on whether a tool's own error fails the task.
---@param ending Ending
function Task:finish(ending)
  local has_failed = ending.error or (values.get(ending.result, "isError") and not self.is_modern)
  self:settle(has_failed and "failed" or "completed", ending)
end

function Task:cancel()
  self:settle("cancelled", { error = { code = protocol.INVALID_PARAMS, message = "The task was cancelled" } })
end

---For the work: takes this long, unless the task is cancelled.
---@param ms number
function Task:pause(ms)
  coroutines.wait(function()
    return self:is_over()
  end, ms)
end

---For the work: reports progress, if that was asked for.
---@param progress number
function Task:report(progress)
  if self.token ~= nil then
    local params = tasks.tagged({ progressToken = self.token, progress = progress }, self.id)
    table.insert(self.outbox, { method = "notifications/progress", params = params })
  end
end

---For the work: waits for input.
---@param questions table<string, table>
---@return table<string, any> answers which lack some if the task was cancelled
function Task:ask(questions)
  self.questions = values.merge(questions)
  self:move("input_required")
  for key, request in pairs(questions) do
    local params = tasks.tagged(request.params, self.id)
    table.insert(self.outbox, { method = request.method, params = params, key = key })
  end
  coroutines.wait(function()
    return not next(self.questions)
  end)
  return self.answers
end

---@param key string
---@param answer any
function Task:answer(key, answer)
  if self.questions[key] then
    self.questions[key], self.answers[key] = nil, answer
    if not next(self.questions) then
      self:move("working")
    end
  end
end

---@return table task as a handle has it
function Task:summary()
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
function Task:details()
  local waiting = self.status == "input_required" and { inputRequests = self.questions } or nil
  return values.merge(self:summary(), waiting, self.status ~= "cancelled" and self.ending or nil)
end

return Task
