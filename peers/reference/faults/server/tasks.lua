-- Servers whose tasks, under the extension, are reported wrongly.
local Store = require("peers.tasks.store")
local Task = require("peers.tasks.task")
local edits = require("peers.reference.faults.edits")
local hosting = require("peers.tasks.hosting")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local shared = require("peers.reference.faults.tasks")

local FOLDER = "server/tasks/"

local function handles(edit)
  return edits.server_results("tools/call", function(result, message)
    if result.resultType == "task" then
      edit(result, message)
    end
  end)
end

return shared.mutations(protocol.MODERN, {
  {
    requirement = "tasks:handle:tagged-task",
    name = "tags a handle complete",
    scenario = FOLDER .. "lifecycle",
    apply = handles(function(result)
      result.resultType = "complete"
    end),
  },
  {
    requirement = "tasks:handle:nothing-else-tagged",
    name = "nests the task as 2025-11-25 did",
    scenario = FOLDER .. "lifecycle",
    apply = handles(function(result, message)
      message.result = { resultType = "task", task = result }
    end),
  },
  {
    requirement = "tasks:handle:nothing-else-tagged",
    name = "tags an acknowledgment as a task",
    scenario = FOLDER .. "cancel",
    apply = edits.server_results("tasks/cancel", function(result)
      result.resultType = "task"
    end),
  },
  {
    requirement = "tasks:handle:ends-input-rounds",
    name = "carries a round's state into the handle",
    scenario = FOLDER .. "after-input-round",
    apply = handles(function(result)
      result.requestState = "round-2"
    end),
  },
  {
    requirement = "tasks:handle:ends-input-rounds",
    name = "makes the task before the round",
    scenario = FOLDER .. "after-input-round",
    apply = edits.server_results("tools/call", function(result)
      result.taskId = result.taskId or "early"
    end),
  },
  {
    requirement = "tasks:state:members",
    name = "has no ttlMs",
    scenario = FOLDER .. "lifecycle",
    apply = shared.summaries(function(task)
      task.ttlMs = nil
    end),
  },
  {
    requirement = "tasks:state:members",
    name = "gives the interval in seconds",
    scenario = FOLDER .. "lifecycle",
    apply = shared.summaries(function(task)
      task.pollIntervalMs = 0.005
    end),
  },
  {
    requirement = "tasks:state:members",
    name = "gives only a date",
    scenario = FOLDER .. "lifecycle",
    apply = shared.summaries(function(task)
      task.createdAt = task.createdAt:sub(1, 10)
    end),
  },
  {
    requirement = "tasks:state:no-leftovers",
    name = "also gives ttl",
    scenario = FOLDER .. "lifecycle",
    apply = shared.summaries(function(task)
      task.ttl = task.ttlMs
    end),
  },
  {
    requirement = "tasks:state:has-payload",
    name = "leaves out the result",
    scenario = FOLDER .. "lifecycle",
    apply = shared.polls("completed", function(task)
      task.result = nil
    end),
  },
  {
    requirement = "tasks:state:has-payload",
    name = "gives the error as text",
    scenario = FOLDER .. "protocol-error",
    apply = shared.polls("failed", function(task)
      task.error = task.error.message
    end),
  },
  {
    requirement = "tasks:state:has-payload",
    name = "leaves out the input requests",
    scenario = FOLDER .. "input",
    apply = shared.polls("input_required", function(task)
      task.inputRequests = nil
    end),
  },
  {
    requirement = "tasks:state:has-payload",
    name = "notifies without the result",
    scenario = FOLDER .. "notifications",
    apply = edits.server_sends(function(message)
      if message.method == "notifications/tasks" then
        message.params.result = nil
      end
    end),
  },
  {
    requirement = "tasks:state:has-payload",
    name = "notifies of a cancellation as of a failure, with no error",
    scenario = FOLDER .. "cancel",
    apply = edits.server_sends(function(message)
      if message.method == "notifications/tasks" and message.params.status == "cancelled" then
        message.params.status = "failed"
      end
    end),
  },
  {
    requirement = "tasks:state:failure-explained",
    name = "fails without a word",
    scenario = FOLDER .. "protocol-error",
    apply = shared.polls("failed", function(task)
      task.statusMessage = nil
    end),
  },
  {
    requirement = "tasks:state:stays-ended",
    name = "cancels a completed task",
    scenario = FOLDER .. "lifecycle",
    apply = edits.wrapping(Task, "cancel", function(_, task)
      task.status = "cancelled"
    end),
  },
  {
    requirement = "tasks:poll:tagged-complete",
    name = "tags a poll as a task",
    scenario = FOLDER .. "lifecycle",
    apply = shared.polls("completed", function(task)
      task.resultType = "task"
    end),
  },
  {
    requirement = "tasks:poll:true-status",
    name = "shows a running task as waiting",
    scenario = FOLDER .. "cancel",
    apply = shared.polls("working", function(task)
      task.status, task.inputRequests = "input_required", {}
    end),
  },
  {
    requirement = "tasks:poll:true-status",
    name = "shows a cancelled task as failed",
    scenario = FOLDER .. "cancel",
    apply = shared.polls("cancelled", function(task)
      task.status, task.error = "failed", { code = -32603, message = "Aborted" }
    end),
  },
  {
    requirement = "tasks:creation:durable",
    name = "stores a task after its handle has gone out",
    scenario = FOLDER .. "lifecycle",
    apply = edits.wrapping(Store, "find", function(original, store, ...)
      local is_stored = store.was_asked
      store.was_asked = true
      return is_stored and original(store, ...) or nil
    end),
  },
  {
    requirement = "tasks:outcome:result-kept",
    name = "loses the content",
    scenario = FOLDER .. "lifecycle",
    apply = shared.polls("completed", function(task)
      task.result = { content = json.array() }
    end),
  },
  {
    requirement = "tasks:outcome:result-kept",
    name = "loses isError",
    scenario = FOLDER .. "tool-error",
    apply = shared.polls("completed", function(task)
      task.result.isError = nil
    end),
  },
  {
    requirement = "tasks:outcome:result-kept",
    name = "loses the answers of the round before",
    scenario = FOLDER .. "after-input-round",
    apply = edits.wrapping(hosting, "start", function(original, call, work)
      call.params.inputResponses = nil
      original(call, work)
    end),
  },
  {
    requirement = "tasks:outcome:error-kept",
    name = "changes the code",
    scenario = FOLDER .. "protocol-error",
    apply = shared.polls("failed", function(task)
      task.error.code = -32602
    end),
  },
  {
    requirement = "tasks:outcome:error-kept",
    name = "turns an error into a result",
    scenario = FOLDER .. "protocol-error",
    apply = shared.polls("failed", function(task)
      task.status, task.error, task.result = "completed", nil, { content = json.array(), isError = true }
    end),
  },
  {
    requirement = "tasks:outcome:tool-error-completes",
    name = "fails a task for isError, as 2025-11-25 did",
    scenario = FOLDER .. "tool-error",
    apply = edits.wrapping(Task, "finish", function(_, task, ending)
      task:settle("failed", ending)
    end),
  },
  {
    requirement = "tasks:cancel:acknowledged",
    name = "answers with the task, as 2025-11-25 did",
    scenario = FOLDER .. "cancel",
    apply = edits.server_results("tasks/cancel", function(result)
      result.status = "cancelled"
    end),
  },
  {
    requirement = "tasks:cancel:acknowledged",
    name = "refuses to cancel a task that has ended",
    scenario = FOLDER .. "lifecycle",
    apply = shared.taking("tasks/cancel", shared.refusing(protocol.INVALID_PARAMS)),
  },
  {
    name = "never acts on a cancellation",
    scenario = FOLDER .. "*",
    apply = edits.wrapping(Task, "cancel", function() end),
  },
  {
    name = "never makes a task of a tool that needs none",
    scenario = {
      "server/tasks/lifecycle",
      "server/tasks/cancel",
      "server/tasks/negotiation",
      "server/tasks/input",
    },
    stalls = true,
    apply = edits.wrapping(hosting, "wants_task", function(original, call)
      return call.params.name == "failing_job" and original(call)
    end),
  },
  {
    name = "has short ids, no interval and no time to live",
    scenario = FOLDER .. "*",
    transport = "http",
    apply = function()
      shared.ids(function()
        return require("native.host").base64(("i8i4"):pack(math.random(0), math.random(0) >> 33))
      end)()
      shared.summaries(function(task)
        task.ttlMs, task.pollIntervalMs = json.null, nil
      end)()
    end,
  },
})
