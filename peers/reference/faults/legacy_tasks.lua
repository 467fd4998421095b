-- Faults in the tasks of 2025-11-25 that either role can have, as a receiver or as a requestor.
local Poller = require("peers.tasks.poller")
local Store = require("peers.tasks.store")
local Task = require("peers.tasks.task")
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local json = require("native.json")
local receiver = require("peers.tasks.receiver")
local shared = require("peers.reference.faults.tasks")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

---Changes how a method is answered.
local function serving(method, edit)
  return edits.wrapping(receiver, method, function(original, inquiry)
    local task = inquiry.store:find(inquiry.params.taskId, inquiry.owner)
    return edit(function()
      return json.decode(json.encode(original(inquiry)))
    end, task, inquiry)
  end)
end

local function editing_result(method, edit)
  return serving(method, function(usual, task)
    local ending = usual()
    if ending.result then
      edit(ending.result, task)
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
  return edits.wrapping(Task, "report", function(original, task, progress)
    original(task, progress)
    if task.outbox[1] then
      edit(task.outbox[#task.outbox].params)
    end
  end)
end

local function never_answering()
  coroutines.wait(function() end)
end

---@param created_at? string
---@return fun() apply
local function beginning_in_input_required(created_at)
  local was_shown = {}
  return shared.summaries(function(summary, task)
    summary.status, was_shown[task] = was_shown[task] and summary.status or "input_required", true
    summary.createdAt = created_at or summary.createdAt
  end)
end

-- The scenarios are named by what follows the part that they share in a role.
local RECEIVER = {
  {
    requirement = "legacy-tasks:list:complete",
    name = "does not list a cancelled task",
    scenario = "cancel",
    apply = edits.wrapping(Store, "all", function(original, store, owner)
      return values.filter(original(store, owner), function(task)
        return task.status ~= "cancelled"
      end)
    end),
  },
  {
    requirement = "legacy-tasks:creation:begins-working",
    name = "begins in input_required",
    scenario = "lifecycle",
    apply = beginning_in_input_required(),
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
    apply = edits.wrapping(Task, "finish", function(_, task, ending)
      task.status, task.ending = "completed", ending.result and ending or task.ending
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
    apply = edits.wrapping(Task, "finish", function(_, task, ending)
      task:settle("completed", ending)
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
    apply = editing_result("tasks/get", function(result, task)
      result._meta = tasks.tagged({}, task.id)._meta
    end),
  },
  {
    requirement = "legacy-tasks:related:not-on-states",
    name = "tags a status notification",
    scenario = "lifecycle",
    apply = edits.wrapping(Task, "move", function(original, task, status)
      original(task, status)
      task.outbox[#task.outbox].params = tasks.tagged(task:summary(), task.id)
    end),
  },
  {
    requirement = "legacy-tasks:related:parameter-wins",
    name = "prefers the tag",
    scenario = "several",
    apply = serving("tasks/get", function(usual, _, inquiry)
      inquiry.params = values.get(inquiry.params, "_meta", tasks.RELATED) or inquiry.params
      return usual()
    end),
  },
  {
    requirement = "legacy-tasks:progress:same-token",
    name = "reports progress under the task's id",
    scenario = "cancel",
    apply = reporting(function(params)
      params.progressToken = params._meta[tasks.RELATED].taskId
    end),
  },
  {
    requirement = "legacy-tasks:progress:stops-at-end",
    name = "reports progress after a cancellation",
    scenario = "cancel",
    apply = edits.wrapping(Task, "cancel", function(original, task)
      original(task)
      task:report(2)
    end),
  },
  {
    requirement = "legacy-tasks:result:served-when-ended",
    name = "never answers tasks/result for a cancelled task",
    scenario = "cancel",
    stalls = true,
    field_bug = "F10",
    apply = serving("tasks/result", function(usual, task)
      return task.status == "cancelled" and never_answering() or usual()
    end),
  },
  {
    requirement = "legacy-tasks:result:served-when-ended",
    name = "leaves a waiting tasks/result open when its task is cancelled",
    scenario = "cancel",
    stalls = true,
    field_bug = "F10",
    apply = serving("tasks/result", function(usual, task)
      local was_waiting, ending = not task:is_over(), usual()
      return was_waiting and never_answering() or ending
    end),
  },
  {
    requirement = "legacy-tasks:result:served-when-ended",
    name = "hands a result out only once",
    scenario = "lifecycle",
    apply = serving("tasks/result", function(usual, task)
      local ending = task.was_fetched and { error = { code = -32602, message = "Gone" } } or usual()
      task.was_fetched = true
      return ending
    end),
  },
  {
    requirement = "legacy-tasks:result:waits-for-end",
    name = "refuses tasks/result while the task runs",
    scenario = "cancel",
    apply = serving("tasks/result", function(usual, task)
      return task:is_over() and usual() or { error = { code = -32602, message = "Not yet" } }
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
      return values.filter(original(store, owner), function(task)
        return not task:is_over()
      end)
    end),
  },
  {
    requirement = "legacy-tasks:cancel:takes-effect",
    name = "cancels after it has answered",
    scenario = "cancel",
    apply = serving("tasks/cancel", function(usual, task)
      local before, ending = task:summary(), usual()
      return ending.result and { result = before } or ending
    end),
  },
  {
    requirement = "legacy-tasks:cancel:ended-32602",
    name = "accepts the cancellation of a completed task",
    scenario = "lifecycle",
    apply = serving("tasks/cancel", function(_, task)
      return { result = task:summary() }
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
      local task = original(...)
      return task and task.status ~= "cancelled" and task or nil
    end),
  },
  {
    name = "has moved on by the time of its handle, and gives no seconds in a time",
    scenario = "lifecycle",
    apply = beginning_in_input_required("2026-01-02T03:04+02:00"),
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
    apply = edits.wrapping(Poller, "rest", never_answering),
  },
  {
    requirement = "legacy-tasks:related:not-on-requests",
    name = "tags its polls",
    apply = shared.asking(function(_, params)
      params._meta = tasks.tagged({}, params.taskId)._meta
    end),
  },
  {
    name = "waits with tasks/result and never polls",
    apply = edits.wrapping(Poller, "follow", function(_, poller, task)
      return poller.ask("tasks/result", { taskId = task.taskId })
    end),
  },
}

---@param receiving string how the names of this role's scenarios as a receiver begin
---@param requesting string its scenario as a requestor
---@return Mutation[]
return function(receiving, requesting)
  local mutations = {}
  for i, mutation in ipairs(RECEIVER) do
    mutations[i] = values.merge(mutation, { scenario = receiving .. mutation.scenario })
  end
  for _, mutation in ipairs(REQUESTOR) do
    mutations[#mutations + 1] = values.merge(mutation, { scenario = requesting })
  end
  return mutations
end
