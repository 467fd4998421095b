-- Follows a task of either kind to its end, on the side that asked for the work.
local coroutines = require("harness.lua.core.coroutines")
local event_loop = require("native.io")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local DEFAULT_INTERVAL_MS = 100
local MOST_INPUTS = 10

---@class PollerOptions
---@field ask fun(method: string, params: table): Ending
---@field answer? fun(request: any): table? for the extension's input requests
---@field show? fun(task: table) tells the application of each state
---@field is_modern? boolean
---@field timeout_ms? number

---@class Poller: PollerOptions
---@field id any
---@field began number
---@field answered table<string, true>
---@field is_aborted? boolean
local Poller = {}
Poller.__index = Poller

---@param options PollerOptions
---@return Poller
function Poller.new(options)
  return setmetatable(values.merge(options, { began = event_loop.now(), answered = {} }), Poller)
end

---@param message string
---@return Ending
local function failure(message)
  return { error = { message = message } }
end

function Poller:abort()
  self.is_aborted = true
end

---@param why string
---@return Ending
function Poller:give_up(why)
  self.ask("tasks/cancel", { taskId = self.id })
  return failure(why)
end

---@param task table
---@return boolean
function Poller:is_overdue(task)
  local ttl, elapsed = task[self.is_modern and "ttlMs" or "ttl"], event_loop.now() - self.began
  return elapsed > (math.type(ttl) and ttl or math.huge) or elapsed > (self.timeout_ms or math.huge)
end

---@param task table
function Poller:rest(task)
  local interval = task[self.is_modern and "pollIntervalMs" or "pollInterval"]
  coroutines.wait(function()
    return self.is_aborted
  end, math.type(interval) and interval or DEFAULT_INTERVAL_MS)
end

---@return boolean
function Poller:has_answered_enough()
  return #values.keys(self.answered) >= MOST_INPUTS
end

---Answers the input requests that are new.
---@param task table
---@return Ending? ending if the task cannot go on
function Poller:supply(task)
  local responses = {}
  for key, request in pairs(values.object(task.inputRequests)) do
    if not self.answered[key] then
      responses[key] = not self:has_answered_enough() and self.answer(request) or nil
      if not responses[key] then
        return self:give_up("the task asks for input that cannot be given")
      end
      self.answered[key] = true
    end
  end
  local sent = next(responses) and self.ask("tasks/update", { taskId = self.id, inputResponses = responses })
  return sent and sent.error and sent or nil
end

---@param task table
---@return Ending? ending nil if the task is to be polled again
function Poller:act_on(task)
  if task.status == "cancelled" then
    return failure("the task was cancelled")
  elseif task.status == "working" then
    return nil
  elseif not self.is_modern then
    return self.ask("tasks/result", { taskId = self.id })
  elseif tasks.TERMINAL[task.status] then
    return task.status == "completed" and { result = task.result } or { error = task.error }
  end
  return self:supply(task)
end

---@param task table as its handle has it
---@return Ending
function Poller:follow(task)
  self.id = task.taskId
  while not self.is_aborted and not self:is_overdue(task) do
    local poll = self.ask("tasks/get", { taskId = self.id })
    if not values.is_object(poll.result) then
      return poll
    end
    task = poll.result
    if self.show then
      self.show(task)
    end
    local ending = self:act_on(task)
    if ending then
      return ending
    end
    self:rest(task)
  end
  return self:give_up(self.is_aborted and "the call was cancelled" or "the task took too long")
end

return Poller
