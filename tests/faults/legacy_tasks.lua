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

local RECEIVER = {
  {
    "creation:begins-working",
    "lifecycle",
    "begins in input_required",
    shared.summaries(function(task, job)
      task.status, job.was_shown = job.was_shown and task.status or "input_required", true
    end),
  },
  {
    "creation:unique-id",
    "several",
    "gives every task the same id",
    shared.ids(function()
      return "only-task"
    end),
  },
  { "security:unguessable-ids", "several", "numbers its tasks", shared.numbering },
  {
    "state:members",
    "lifecycle",
    "has a number as an id",
    shared.summaries(function(task)
      task.taskId = 7
    end),
  },
  {
    "state:members",
    "lifecycle",
    "gives createdAt in seconds",
    shared.summaries(function(task)
      task.createdAt = os.time()
    end),
  },
  {
    "state:members",
    "lifecycle",
    "gives lastUpdatedAt as an HTTP date",
    shared.summaries(function(task)
      task.lastUpdatedAt = os.date("!%a, %d %b %Y %H:%M:%S GMT")
    end),
  },
  {
    "state:members",
    "lifecycle",
    "leaves out the ttl",
    shared.summaries(function(task)
      task.ttl = nil
    end),
  },
  {
    "state:stays-ended",
    "cancel",
    "lets cancelled work complete its task",
    edits.wrapping(Job, "finish", function(_, job, ending)
      job.status, job.ending = "completed", ending.result and ending or job.ending
    end),
  },
  {
    "state:failure-explained",
    "failure",
    "fails without a word",
    shared.summaries(function(task)
      task.statusMessage = nil
    end),
  },
  {
    "state:errors-fail",
    "failure",
    "completes whatever happens",
    edits.wrapping(Job, "finish", function(_, job, ending)
      job:settle("completed", ending)
    end),
  },
  {
    "related:on-result",
    "lifecycle",
    "does not tag a result",
    editing_result("tasks/result", function(result)
      result._meta = nil
    end),
  },
  {
    "related:on-messages",
    "cancel",
    "does not tag progress",
    reporting(function(params)
      params._meta = nil
    end),
  },
  {
    "related:not-on-states",
    "lifecycle",
    "tags a poll",
    editing_result("tasks/get", function(result, job)
      result._meta = terms.tagged({}, job.id)._meta
    end),
  },
  {
    "related:not-on-states",
    "lifecycle",
    "tags a status notification",
    edits.wrapping(Job, "move", function(original, job, status)
      original(job, status)
      job.outbox[#job.outbox].params = terms.tagged(job:summary(), job.id)
    end),
  },
  {
    "related:parameter-wins",
    "several",
    "prefers the tag",
    serving("tasks/get", function(usual, _, inquiry)
      inquiry.params = values.get(inquiry.params, "_meta", terms.RELATED) or inquiry.params
      return usual()
    end),
  },
  {
    "progress:same-token",
    "cancel",
    "reports progress under the task's id",
    reporting(function(params)
      params.progressToken = params._meta[terms.RELATED].taskId
    end),
  },
  {
    "progress:stops-at-end",
    "cancel",
    "reports progress after a cancellation",
    edits.wrapping(Job, "cancel", function(original, job)
      original(job)
      job:report(2)
    end),
  },
  {
    "result:served-when-ended",
    "cancel",
    "never answers tasks/result for a cancelled task",
    serving("tasks/result", function(usual, job)
      return job.status == "cancelled" and never_answering() or usual()
    end),
    { stalls = true, field_bug = "F10" },
  },
  {
    "result:served-when-ended",
    "cancel",
    "leaves a waiting tasks/result open when its task is cancelled",
    serving("tasks/result", function(usual, job)
      local was_waiting, ending = not job:is_over(), usual()
      return was_waiting and never_answering() or ending
    end),
    { stalls = true, field_bug = "F10" },
  },
  {
    "result:served-when-ended",
    "lifecycle",
    "hands a result out only once",
    serving("tasks/result", function(usual, job)
      local ending = job.was_fetched and { error = { code = -32602, message = "Gone" } } or usual()
      job.was_fetched = true
      return ending
    end),
  },
  {
    "result:waits-for-end",
    "cancel",
    "refuses tasks/result while the task runs",
    serving("tasks/result", function(usual, job)
      return job:is_over() and usual() or { error = { code = -32602, message = "Not yet" } }
    end),
  },
  {
    "result:same-as-plain",
    "lifecycle",
    "wraps the result",
    editing_result("tasks/result", function(result)
      result.result, result.content = { content = result.content }, nil
    end),
  },
  { "result:same-error", "failure", "replaces the error", recoding("tasks/result") },
  {
    "list:complete",
    "several",
    "gives no cursor for the rest",
    editing_result("tasks/list", function(result)
      result.nextCursor = nil
    end),
  },
  {
    "list:complete",
    "several",
    "lists only running tasks",
    edits.wrapping(Store, "all", function(original, store, owner)
      return values.filter(original(store, owner), function(job)
        return not job:is_over()
      end)
    end),
  },
  {
    "cancel:takes-effect",
    "cancel",
    "cancels after it has answered",
    serving("tasks/cancel", function(usual, job)
      local before, ending = job:summary(), usual()
      return ending.result and { result = before } or ending
    end),
  },
  {
    "cancel:ended-32602",
    "lifecycle",
    "accepts the cancellation of a completed task",
    serving("tasks/cancel", function(_, job)
      return { result = job:summary() }
    end),
  },
  { "errors:unknown-32602", "unknown", "gives -32603 for an unknown task", recoding("tasks/get") },
  {
    "errors:unknown-32602",
    "unknown",
    "starts again at an unknown cursor",
    serving("tasks/list", function(usual, _, inquiry)
      inquiry.params = {}
      return usual()
    end),
  },
  {
    false,
    "*",
    "deletes a task the moment that it is cancelled",
    edits.wrapping(Store, "find", function(original, ...)
      local job = original(...)
      return job and job.status ~= "cancelled" and job or nil
    end),
  },
  {
    false,
    "*",
    "keeps tasks for ever, with fractions and an offset in their times",
    shared.summaries(function(task)
      task.ttl, task.pollInterval, task.createdAt = json.null, nil, "2026-01-02T03:04:05.678901+02:00"
    end),
  },
}

local REQUESTOR = {
  { "polling:respects-interval", "", "polls as fast as it can", shared.hurrying },
  { "polling:respects-interval", "", "reads the interval only once", shared.keeping_first_interval },
  { "polling:until-ended", "", "polls once", shared.polling_once },
  {
    "polling:needs-no-notification",
    "",
    "waits for a notification",
    edits.wrapping(Pursuit, "rest", never_answering),
    { stalls = true },
  },
  {
    "related:not-on-requests",
    "",
    "tags its polls",
    shared.asking(function(_, params)
      params._meta = terms.tagged({}, params.taskId)._meta
    end),
  },
  {
    false,
    "",
    "waits with tasks/result and never polls",
    edits.wrapping(Pursuit, "follow", function(_, pursuit, task)
      return pursuit.ask("tasks/result", { taskId = task.taskId })
    end),
  },
}

---@param receiving string how the names of this role's scenarios as a receiver begin
---@param requesting string its scenario as a requestor
---@return Overlay[]
return function(receiving, requesting)
  local usual = { requirement = "legacy-tasks:", scenario = receiving, revision = terms.REVISION }
  return shared.overlays(
    values.merge(usual, { scenario = requesting }),
    REQUESTOR,
    shared.overlays(usual, RECEIVER)
  )
end
