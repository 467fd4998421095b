-- What came of one request of a program that has no driver. It reports nothing, so its outcome is read
-- from what it did next, beside what it did in the control runs after a result and after an error.
local HostRun = require("harness.lua.commands.client.host.run")
local TrafficLog = require("harness.lua.trace.traffic_log")
local coroutines = require("harness.lua.core.coroutines")
local listings = require("harness.lua.mcp.listings")
local values = require("harness.lua.core.values")

---A program that has "stopped" runs on without doing more, and may or may not have been told of an error.
---@alias StepEnding "succeeded"|"failed"|"stopped"|"hung"|"crashed"|"unknown"

---@class HostStep: Outcome
---@field t HostContext
---@field sent { message: Wish }
---@field run? HostRun
---@field first? ServerCall
---@field call? ServerCall the last of its retries and pages
---@field report? table set once the step is over
---@field words string
---@field is_pending? boolean the program went on, and only the rest of its run will tell more
---@field went_on? boolean the program made another request afterwards
---@field timed_out? boolean
local Step = {}

local REPORTED_ONLY = { result = true, events = true, id = true, client = true }

---@param key string
---@return any
function Step:__index(key)
  if REPORTED_ONLY[key] then
    self.t:unknown("what the application got")
  end
  return Step[key]
end

---@param t HostContext
---@param wish Wish
---@return HostStep
function Step.new(t, wish)
  return setmetatable(
    { t = t, sent = { message = wish }, hides_result = true, words = "no outcome so far" },
    Step
  )
end

---@param outcome StepEnding
---@param words string
function Step:conclude(outcome, words)
  local is_unknown = outcome == "unknown"
  self.ok = outcome == "succeeded"
    or is_unknown and (not self.call or values.get(self.call.message, "response", "result") ~= nil)
  self.is_unreported, self.timed_out = is_unknown or nil, outcome == "hung" or nil
  self.words, self.report = words, {}
  self.error = (is_unknown or outcome == "stopped") and values.UNKNOWN
    or outcome == "failed" and setmetatable({ message = words }, {
      __index = function()
        self.t:unknown("the error that the application got")
      end,
    })
    or nil
end

---@param run HostRun
---@param call ServerCall
---@return boolean whether a later request, which the scenario did not ask for, was refused
local function has_other_trouble(run, call)
  local is_later = false
  for _, other in ipairs(run.work) do
    if is_later and other.is_unasked and not values.get(other.message, "response", "result") then
      return true
    end
    is_later = is_later or other == call
  end
  return false
end

---@param run HostRun
---@param call ServerCall
---@return boolean whether the call became a task, which the program has not asked about
local function has_left_task(run, call)
  local result = values.get(call.message, "response", "result")
  local id = values.get(result, "taskId") or values.get(result, "task", "taskId")
  return id ~= nil and not run.server:received(function(other)
    return other.params.taskId == id
  end)[1]
end

---@param run HostRun
---@param first ServerCall
---@return boolean whether a tool has failed since, at once or in a task. An application may stop at that
local function has_tool_error(run, first)
  return run.server:received(function(call)
    local result = call.message.seq >= first.message.seq and values.get(call.message, "response", "result")
    return values.get(result, "isError") == true or values.get(result, "result", "isError") == true
  end)[1] ~= nil
end

---@param self HostStep
---@param run HostRun
---@param call ServerCall
---@return StepEnding outcome
---@return string words
local function read_outcome(self, run, call)
  local sign, exit, usual = run.conduct.on_error[call.method] or {}, run.process.exit, run.conduct.status
  -- A client may fetch the listing to check a result against it.
  local went_on = run.went_on
    and (listings.BY_METHOD[call.method] or not listings.BY_METHOD[run.went_on.method])
  local has_failed = exit and exit.status ~= (usual or 0)
  if not has_failed and has_left_task(run, call) then
    return "unknown", "the program did not follow the task"
  elseif went_on and sign.stops then
    return "succeeded", "the program went on"
  elseif sign.omits and not has_failed and run:has_sent(sign.omits, self.first) then
    return "succeeded", "the program used what was listed"
  elseif
    has_other_trouble(run, call)
    or usual and not exit and (run.held[1] or not HostRun.is_settled(call) and run.is_stopped)
  then
    return "unknown", "the program went on, as it does after an error too"
  elseif (has_failed or sign.stops and run:is_more_due()) and has_tool_error(run, assert(self.first)) then
    return "unknown", "the program may have stopped at the tool's error"
  elseif exit and has_failed then
    return exit.signal and "crashed" or "failed", "the program " .. TrafficLog.exit(exit)
  elseif usual and not exit then
    return "hung", "the program neither went on nor exited in time"
  elseif exit and sign.status then
    return "succeeded", "the program " .. TrafficLog.exit(exit)
  elseif sign.stops and not run.went_on and run:is_more_due() then
    return exit and "failed" or "stopped", "the program went no further"
  elseif sign.omits and (exit or run.is_finished) then
    return exit and "failed" or "stopped", "the program used nothing of what was listed"
  end
  self.t.is_in_doubt = true
  return "unknown", "the program did nothing that tells success from failure"
end

---Waits until the program has gone on from the request, or has ended.
---@param run HostRun
---@param call ServerCall
function Step:watch(run, call)
  self.run, self.first, self.call, run.step = run, call, call, self
  run:follow(function()
    return run.held[1] or run.went_on and not run.conduct.status and HostRun.is_settled(assert(run.taken))
  end)
  self.call, self.went_on = assert(run.taken), run.went_on ~= nil
  self:conclude(read_outcome(self, run, self.call))
  local may_tell = run.conduct.status or values.get(run.conduct.on_error, call.method, "omits")
  self.is_pending = self.is_unreported and run.held[1] and may_tell ~= nil
  self.t:note(("after %s, %s"):format(call.method, self.words))
end

---Called when the outcome is about to be judged, which is worth running the program to its end for.
function Step:settle()
  local run = self.run
  if self.is_pending and run and run.taken == self.call and not run.is_stopped then
    self.is_pending = nil
    run:finish()
    self:conclude(read_outcome(self, run, assert(self.call)))
  end
end

---Ends the scenario unless the program shows whether the request succeeded.
function Step:demand_outcome()
  self:wait():settle()
  if self.is_unreported then
    self.t:skip(self.t.NOTHING_CHECKED)
  end
end

---@return HostStep self
function Step:wait()
  coroutines.wait(function()
    return self.report
  end)
  return self
end

---@return boolean
function Step:calls_each_tool()
  return self.run ~= nil and self.run.conduct.calls_each == true
end

---Lets the program finish, to see all that it does.
---@param method string
---@return table[] params of each such request that it has made, asked for or not
function Step:all_sent(method)
  local run, params = self.run, {}
  if run then
    run:finish()
  end
  for _, call in ipairs(run and run.work or {}) do
    params[#params + 1] = call.method == method and call.message.params or nil
  end
  return params
end

---@return string
function Step:describe()
  return self.words
end

---@return Evidence[]
function Step:evidence()
  local evidence = self.call and self.call:evidence() or {}
  local exit = not self.ok and self.run and self.run.process.exit
  evidence[#evidence + 1] = exit and TrafficLog.cite(exit).evidence()[1] or nil
  return evidence
end

function Step:await()
  self.t:unknown("what the application was told")
end

Step.ending = Step.await

function Step:cancel()
  self.t:unknown("how to cancel a request")
end

return Step
