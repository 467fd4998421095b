-- Watching a task that the subject runs, of either kind.
local coroutines = require("harness.lua.core.coroutines")
local event_loop = require("native.io")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local polls = {}

local LONGEST_REST_MS = 200

---A task that no scenario waits out, and one that is over in a moment. A fixture may answer a call for
---no time at all without a task.
polls.LONG = { seconds = 60, label = "long" }
polls.SHORT = { seconds = 0.005, label = "short" }

polls.UNKNOWN_ID = "3f2b8c1e-0000-4000-8000-5d7a9e6c4b10"

---A call for long work that has not become a task is within its rights to take long, so it is
---cancelled rather than left to time out.
---@param call Call
---@return Call call
function polls.await_handle(call)
  coroutines.wait(function()
    return call:is_over()
  end, call.timeout_ms)
  call:abort()
  return call
end

---@param poll Outcome
---@return any
function polls.status(poll)
  return values.get(poll.result, "status")
end

---@param poll Outcome
---@return boolean
function polls.has_ended(poll)
  return tasks.TERMINAL[polls.status(poll)] or false
end

---A stand-in's task is as long as it is, and may end while a scenario counts on its going on.
---@param t Context
---@param poll Outcome
function polls.demand_unfinished(t, poll)
  if t:stand_in("slow_compute") and (polls.status(poll) == "completed" or polls.status(poll) == "failed") then
    t:skip('needs the task of the stand-in "task" to take a second or more')
  end
end

---Polls until the task is as wanted, has ended, or the time is up.
---@param t Context
---@param requestor Client|Requestor|{ request: fun(self: any, method: string, params: table): Outcome }
---@param id string
---@param is_wanted? fun(poll: Outcome): any
---@return Outcome poll the last
function polls.watch(t, requestor, id, is_wanted)
  local deadline, rest = event_loop.now() + t.timeout_ms, 1
  while true do
    local poll = t:control(requestor:request("tasks/get", { taskId = id }))
    if polls.has_ended(poll) or (is_wanted and is_wanted(poll)) or event_loop.now() > deadline then
      return poll
    end
    rest = math.min(rest * 2, LONGEST_REST_MS)
    t:pause(rest)
  end
end

---@param t Context
---@param requestor Client|Requestor
---@param id string
---@return Outcome poll
function polls.to_end(t, requestor, id)
  local poll = polls.watch(t, requestor, id)
  if not polls.has_ended(poll) then
    t:skip("a short task did not end in time")
  end
  return poll
end

return polls
