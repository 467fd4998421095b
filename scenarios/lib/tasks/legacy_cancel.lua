-- A long task of 2025-11-25 that the subject runs, and that is waited for and then cancelled.
local Requestor = require("scenarios.lib.tasks.requestor")
local further = require("scenarios.lib.further")
local polls = require("scenarios.lib.tasks.polls")
local values = require("harness.lua.core.values")

local TOKEN = "task-progress"

---@param t Context
---@param requestor Requestor
---@param task table
---@return Call|Question waiting
local function wait_for_result(t, requestor, task)
  local waiting = requestor:send("tasks/result", task)
  t:control(requestor:request("tasks/get", task))
  t:control(requestor:request("tasks/get", task))
  local early = waiting.response
  local poll = t:control(requestor:request("tasks/get", task))
  if polls.has_ended(poll) then
    t:skip("needs a task that is still under way")
  end
  t:check("legacy-tasks:result:waits-for-end", waiting, poll)
    :that(not early, "no answer while the task is under way", waiting:describe())
  return waiting
end

---@param t Context
---@param requestor Requestor
---@param task table
local function give_up_waiting(t, requestor, task)
  local waiting = requestor:send("tasks/result", task) --[[@as Call]]
  t:control(requestor:request("tasks/get", task))
  waiting:abort()
  local poll = t:control(requestor:request("tasks/get", task))
  t:check("legacy-tasks:result:wait-is-separate", waiting, poll)
    :that(polls.status(poll) ~= "cancelled", "a task that goes on", "it is cancelled")
  local response = not polls.has_ended(poll) and waiting.request.response or nil
  t:check("cancellation:work:stops", waiting, poll)
    :that(not response, "no response", response and response:summary())
end

---@param t Context
---@param requestor Requestor
---@param task table
---@return Outcome
local function cancel(t, requestor, task)
  local cancelled = requestor:request("tasks/cancel", task)
  local poll = requestor:request("tasks/get", task)
  polls.demand_unfinished(t, poll)
  local check = t:check("legacy-tasks:cancel:takes-effect", poll)
    :succeeded(cancelled, "tasks/cancel")
    :equal(polls.status(cancelled), "cancelled", "the status in the answer")
  if poll.ok then
    check:equal(polls.status(poll), "cancelled", "the status afterwards")
  end
  return t:control(cancelled)
end

---@param t Context
return function(t)
  local requestor = Requestor.new(t, "long")
  if not requestor.offer.cancel then
    t:not_applicable("tasks/cancel is not declared, so a long task could not be stopped")
  end
  local created = requestor:ask_for_task({ _meta = { progressToken = TOKEN } })
  if not created.error then
    t:check("legacy-tasks:creation:prompt"):succeeded(created, "the request for a task")
  end
  local task = { taskId = requestor:start(created) }

  if requestor.client and further.is_due(t) and not requestor.is_stand_in then
    give_up_waiting(t, requestor, task)
  end
  local earlier = further.is_due(t) and requestor:send("tasks/result", task) or nil
  local waiting = wait_for_result(t, requestor, task)
  local cancelled = cancel(t, requestor, task)

  for _, fetched in ipairs({
    requestor:request("tasks/result", task),
    waiting:wait(),
    earlier and earlier:wait(),
  }) do
    t:check("legacy-tasks:result:served-when-ended", cancelled, fetched)
      :that(fetched.response, "a result or an error", fetched:describe())
  end
  requestor:request("tasks/cancel", task)
  for _, progress in ipairs(requestor:progress()) do
    t:check("legacy-tasks:progress:same-token", created, progress)
      :equal(values.get(progress.params, "progressToken"), TOKEN, "progressToken")
  end
  requestor:request("tasks/get", task)
  requestor:check_listing(further.cases(t, { task.taskId }))
  requestor:finish()
end
