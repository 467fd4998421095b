-- Faults in the tasks of 2025-11-25 that either role can have, as a receiver or as a requestor.
local Job = require("peers.tasks.job")
local Pursuit = require("peers.tasks.pursuit")
local Store = require("peers.tasks.store")
local edits = require("tests.faults.edits")
local json = require("native.json")
local receiver = require("peers.tasks.receiver")
local shared = require("tests.faults.tasks")
local tasks = require("harness.runtime.tasks")
local terms = require("peers.tasks.terms")
local values = require("harness.runtime.values")

---Changes how a method is answered.
local function serving(method, edit)
  return edits.wrapping(receiver, method, function(original, inquiry)
    local job = inquiry.store:find(inquiry.params.taskId, inquiry.owner)
    return edit(function()
      return json.decode(json.encode(original(inquiry)))
    end, job, inquiry)
  end)
end

local function editing_result(method, edit)
  return serving(method, function(usual, job)
    local ending = usual()
    if ending.result then
      edit(ending.result, job)
    end
    return ending
  end)
end

local function recoding(method)
  return serving(method, function(usual)
    local ending = usual()
    return ending.error and { error = { code = -32603, message = "Internal error" } } or ending
  end)
end

local function reporting(edit)
  return edits.wrapping(Job, "report", function(original, job, progress)
    original(job, progress)
    if job.outbox[1] then
      edit(job.outbox[#job.outbox].params)
    end
  end)
end

local function never_answering()
  tasks.wait(function() end)
end

-- The scenarios are named by what follows the part that they share in a role.
local RECEIVER = {
  {
    requirement = "legacy-tasks:creation:begins-working",
    name = "begins in input_required",
    scenario = "lifecycle",
    apply = shared.summaries(function(task, job)
      task.status, job.was_shown = job.was_shown and task.status or "input_required", true
    end),
  },
  {
    requirement = "legacy-tasks:creation:unique-id",
    name = "gives every task the same id",
    scenario = "several",
    apply = shared.ids(function()
      return "only-task"
    end),
  },
  {
    requirement = "legacy-tasks:security:unguessable-ids",
    name = "numbers its tasks",
    scenario = "several",
    apply = shared.numbering,
  },
  {
    requirement = "legacy-tasks:state:members",
    name = "has a number as an id",
    scenario = "lifecycle",
    apply = shared.summaries(function(task)
      task.taskId = 7
    end),
  },
  {
    requirement = "legacy-tasks:state:members",
    name = "gives createdAt in seconds",
    scenario = "lifecycle",
    apply = shared.summaries(function(task)
      task.createdAt = os.time()
    end),
  },
  {
    requirement = "legacy-tasks:state:members",
    name = "gives lastUpdatedAt as an HTTP date",
    scenario = "lifecycle",
    apply = shared.summaries(function(task)
      task.lastUpdatedAt = os.date("!%a, %d %b %Y %H:%M:%S GMT")
    end),
  },
  {
    requirement = "legacy-tasks:state:members",
    name = "leaves out the ttl",
    scenario = "lifecycle",
    apply = shared.summaries(function(task)
      task.ttl = nil
    end),
  },
  {
    requirement = "legacy-tasks:state:stays-ended",
    name = "lets cancelled work complete its task",
    scenario = "cancel",
    apply = edits.wrapping(Job, "finish", function(_, job, ending)
      job.status, job.ending = "completed", ending.result and ending or job.ending
    end),
  },
  {
    requirement = "legacy-tasks:state:failure-explained",
    name = "fails without a word",
    scenario = "failure",
    apply = shared.summaries(function(task)
      task.statusMessage = nil
    end),
  },
  {
    requirement = "legacy-tasks:state:errors-fail",
    name = "completes whatever happens",
    scenario = "failure",
    apply = edits.wrapping(Job, "finish", function(_, job, ending)
      job:settle("completed", ending)
    end),
  },
  {
    requirement = "legacy-tasks:related:on-result",
    name = "does not tag a result",
    scenario = "lifecycle",
    apply = editing_result("tasks/result", function(result)
      result._meta = nil
    end),
  },
  {
    requirement = "legacy-tasks:related:on-messages",
    name = "does not tag progress",
    scenario = "cancel",
    apply = reporting(function(params)
      params._meta = nil
    end),
  },
  {
    requirement = "legacy-tasks:related:not-on-states",
    name = "tags a poll",
    scenario = "lifecycle",
    apply = editing_result("tasks/get", function(result, job)
      result._meta = terms.tagged({}, job.id)._meta
    end),
  },
  {
    requirement = "legacy-tasks:related:not-on-states",
    name = "tags a status notification",
    scenario = "lifecycle",
    apply = edits.wrapping(Job, "move", function(original, job, status)
      original(job, status)
      job.outbox[#job.outbox].params = terms.tagged(job:summary(), job.id)
    end),
  },
  {
    requirement = "legacy-tasks:related:parameter-wins",
    name = "prefers the tag",
    scenario = "several",
    apply = serving("tasks/get", function(usual, _, inquiry)
      inquiry.params = values.get(inquiry.params, "_meta", terms.RELATED) or inquiry.params
      return usual()
    end),
  },
  {
    requirement = "legacy-tasks:progress:same-token",
    name = "reports progress under the task's id",
    scenario = "cancel",
    apply = reporting(function(params)
      params.progressToken = params._meta[terms.RELATED].taskId
    end),
  },
  {
    requirement = "legacy-tasks:progress:stops-at-end",
    name = "reports progress after a cancellation",
    scenario = "cancel",
    apply = edits.wrapping(Job, "cancel", function(original, job)
      original(job)
      job:report(2)
    end),
  },
  {
    requirement = "legacy-tasks:result:served-when-ended",
    name = "never answers tasks/result for a cancelled task",
    scenario = "cancel",
    stalls = true,
    field_bug = "F10",
    apply = serving("tasks/result", function(usual, job)
      return job.status == "cancelled" and never_answering() or usual()
    end),
  },
  {
    requirement = "legacy-tasks:result:served-when-ended",
    name = "leaves a waiting tasks/result open when its task is cancelled",
    scenario = "cancel",
    stalls = true,
    field_bug = "F10",
    apply = serving("tasks/result", function(usual, job)
      local was_waiting, ending = not job:is_over(), usual()
      return was_waiting and never_answering() or ending
    end),
  },
  {
    requirement = "legacy-tasks:result:served-when-ended",
    name = "hands a result out only once",
    scenario = "lifecycle",
    apply = serving("tasks/result", function(usual, job)
      local ending = job.was_fetched and { error = { code = -32602, message = "Gone" } } or usual()
      job.was_fetched = true
      return ending
    end),
  },
  {
    requirement = "legacy-tasks:result:waits-for-end",
    name = "refuses tasks/result while the task runs",
    scenario = "cancel",
    apply = serving("tasks/result", function(usual, job)
      return job:is_over() and usual() or { error = { code = -32602, message = "Not yet" } }
    end),
  },
  {
    requirement = "legacy-tasks:result:same-as-plain",
    name = "wraps the result",
    scenario = "lifecycle",
    apply = editing_result("tasks/result", function(result)
      result.result, result.content = { content = result.content }, nil
    end),
  },
  {
    requirement = "legacy-tasks:result:same-error",
    name = "replaces the error",
    scenario = "failure",
    apply = recoding("tasks/result"),
  },
  {
    requirement = "legacy-tasks:list:complete",
    name = "gives no cursor for the rest",
    scenario = "several",
    apply = editing_result("tasks/list", function(result)
      result.nextCursor = nil
    end),
  },
  {
    requirement = "legacy-tasks:list:complete",
    name = "lists only running tasks",
    scenario = "several",
    apply = edits.wrapping(Store, "all", function(original, store, owner)
      return values.filter(original(store, owner), function(job)
        return not job:is_over()
      end)
    end),
  },
  {
    requirement = "legacy-tasks:cancel:takes-effect",
    name = "cancels after it has answered",
    scenario = "cancel",
    apply = serving("tasks/cancel", function(usual, job)
      local before, ending = job:summary(), usual()
      return ending.result and { result = before } or ending
    end),
  },
  {
    requirement = "legacy-tasks:cancel:ended-32602",
    name = "accepts the cancellation of a completed task",
    scenario = "lifecycle",
    apply = serving("tasks/cancel", function(_, job)
      return { result = job:summary() }
    end),
  },
  {
    requirement = "legacy-tasks:errors:unknown-32602",
    name = "gives -32603 for an unknown task",
    scenario = "unknown",
    apply = recoding("tasks/get"),
  },
  {
    requirement = "legacy-tasks:errors:unknown-32602",
    name = "starts again at an unknown cursor",
    scenario = "unknown",
    apply = serving("tasks/list", function(usual, _, inquiry)
      inquiry.params = {}
      return usual()
    end),
  },
  {
    name = "deletes a task the moment that it is cancelled",
    scenario = "*",
    apply = edits.wrapping(Store, "find", function(original, ...)
      local job = original(...)
      return job and job.status ~= "cancelled" and job or nil
    end),
  },
  {
    name = "has moved on by the time of its handle, and gives no seconds in a time",
    scenario = "lifecycle",
    apply = shared.summaries(function(task, job)
      task.status, job.was_shown = job.was_shown and task.status or "input_required", true
      task.createdAt = "2026-01-02T03:04+02:00"
    end),
  },
  {
    name = "keeps tasks for ever, with fractions and an offset in their times",
    scenario = "*",
    apply = shared.summaries(function(task)
      task.ttl, task.pollInterval, task.createdAt = json.null, nil, "2026-01-02T03:04:05.678901+02:00"
    end),
  },
}

local REQUESTOR = {
  {
    requirement = "legacy-tasks:polling:respects-interval",
    name = "polls as fast as it can",
    apply = shared.hurrying,
  },
  {
    requirement = "legacy-tasks:polling:respects-interval",
    name = "reads the interval only once",
    apply = shared.keeping_first_interval,
  },
  {
    requirement = "legacy-tasks:polling:until-ended",
    name = "polls once",
    apply = shared.polling_once,
  },
  {
    requirement = "legacy-tasks:polling:needs-no-notification",
    name = "waits for a notification",
    stalls = true,
    apply = edits.wrapping(Pursuit, "rest", never_answering),
  },
  {
    requirement = "legacy-tasks:related:not-on-requests",
    name = "tags its polls",
    apply = shared.asking(function(_, params)
      params._meta = terms.tagged({}, params.taskId)._meta
    end),
  },
  {
    name = "waits with tasks/result and never polls",
    apply = edits.wrapping(Pursuit, "follow", function(_, pursuit, task)
      return pursuit.ask("tasks/result", { taskId = task.taskId })
    end),
  },
}

---@param receiving string how the names of this role's scenarios as a receiver begin
---@param requesting string its scenario as a requestor
---@return Overlay[]
return function(receiving, requesting)
  local overlays = {}
  for i, overlay in ipairs(RECEIVER) do
    overlays[i] = values.merge(overlay, { scenario = receiving .. overlay.scenario })
  end
  for _, overlay in ipairs(REQUESTOR) do
    overlays[#overlays + 1] = values.merge(overlay, { scenario = requesting })
  end
  return overlays
end
