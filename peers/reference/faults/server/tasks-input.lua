-- Servers that get the input and the notifications of the extension's tasks wrong.
local Store = require("peers.tasks.store")
local Task = require("peers.tasks.task")
local edits = require("peers.reference.faults.edits")
local hosting = require("peers.tasks.hosting")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local shared = require("peers.reference.faults.tasks")
local values = require("harness.lua.core.values")

local FOLDER = "server/tasks/"

local function announcing(act)
  return edits.wrapping(hosting, "announce", function(original, server, task)
    for _, listen in ipairs(server.subscriptions) do
      act(listen, task)
    end
    original(server, task)
  end)
end

return shared.mutations(protocol.MODERN, {
  {
    requirement = "tasks:input:keys-unique",
    name = "changes the request under a key",
    scenario = FOLDER .. "input",
    apply = edits.wrapping(Task, "details", function(original, task)
      local summary = json.decode(json.encode(original(task)))
      for _, request in pairs(summary.inputRequests or {}) do
        request.params.message = "Question " .. math.random(0)
      end
      return summary
    end),
  },
  {
    requirement = "tasks:input:keys-unique",
    name = "asks again under a key that was answered",
    scenario = FOLDER .. "partial-input",
    stalls = true,
    apply = edits.wrapping(Task, "answer", function(original, task, key, answer)
      task.asked = task.asked or values.merge(task.questions)
      if task.answers[key] then
        task.questions[key], task.answers[key] = task.asked[key], nil
      else
        original(task, key, answer)
      end
    end),
  },
  {
    requirement = "tasks:input:stray-answers-ignored",
    name = "goes on with a cancelled task when its answer comes",
    scenario = FOLDER .. "late-input",
    apply = edits.wrapping(Task, "answer", function(original, task, key, answer)
      if task.status == "cancelled" then
        task:move("working")
      end
      original(task, key, answer)
    end),
  },
  {
    requirement = "tasks:input:all-outstanding",
    name = "shows a request only once",
    scenario = FOLDER .. "input",
    apply = edits.wrapping(Task, "details", function(original, task)
      local summary = original(task)
      summary.inputRequests, task.was_shown =
        task.was_shown and summary.inputRequests and {} or summary.inputRequests,
        task.was_shown or summary.inputRequests
      return summary
    end),
  },
  {
    requirement = "tasks:input:all-outstanding",
    name = "shows one request at a time",
    scenario = FOLDER .. "partial-input",
    stalls = true,
    apply = shared.polls("input_required", function(task)
      task.inputRequests.user_name = not task.inputRequests.confirm and task.inputRequests.user_name or nil
    end),
  },
  {
    requirement = "tasks:input:update-resumes",
    name = "fails once it has its answer",
    scenario = FOLDER .. "input",
    apply = edits.wrapping(Task, "finish", function(original, task)
      original(task, { error = { code = -32603, message = "The answer was lost" } })
    end),
  },
  {
    requirement = "tasks:input:stray-answers-ignored",
    name = "takes any answer for the one that it wants",
    scenario = FOLDER .. "input",
    apply = edits.wrapping(Task, "answer", function(original, task, _, answer)
      original(task, next(task.questions), answer)
    end),
  },
  {
    requirement = "tasks:input:stray-answers-ignored",
    name = "refuses a second answer",
    scenario = FOLDER .. "partial-input",
    apply = shared.taking("tasks/update", function(call)
      local task = assert(Store.of(call.server.state):find(call.params.taskId))
      return task.answers[next(call.params.inputResponses)] and shared.refusing(protocol.INVALID_PARAMS)(call)
    end),
  },
  {
    requirement = "tasks:update:acknowledged",
    name = "acknowledges with the status",
    scenario = FOLDER .. "input",
    apply = edits.server_results("tasks/update", function(result)
      result.status = "working"
    end),
  },
  {
    requirement = "tasks:update:acknowledged",
    name = "acknowledges without a resultType",
    scenario = FOLDER .. "input",
    apply = edits.server_results("tasks/update", function(result)
      result.resultType = nil
    end),
  },
  {
    requirement = "tasks:notifications:status-only",
    name = "reports progress on the subscription",
    scenario = FOLDER .. "notifications",
    apply = announcing(function(listen, task)
      listen:notify("notifications/progress", { progressToken = task.token or 0, progress = math.random() })
    end),
  },
  {
    requirement = "tasks:notifications:only-requested",
    name = "tells of every task",
    scenario = FOLDER .. "notifications",
    apply = announcing(function(listen, task)
      listen:notify("notifications/tasks", task:details())
    end),
  },
  {
    requirement = "tasks:notifications:match-polls",
    name = "notifies with a shortened result",
    scenario = FOLDER .. "notifications",
    apply = edits.server_sends(function(message)
      if message.method == "notifications/tasks" and message.params.result then
        message.params.result.content = json.array()
      end
    end),
  },
  {
    name = "goes on showing a request that has been answered",
    scenario = FOLDER .. "*input",
    apply = edits.wrapping(Task, "details", function(original, task)
      task.asked = task.asked or task.status == "input_required" and values.merge(task.questions) or nil
      return values.merge(
        original(task),
        task.status == "input_required" and { inputRequests = task.asked } or nil
      )
    end),
  },
  {
    requirement = "tasks:input:update-resumes",
    name = "overlooks a declined form",
    scenario = FOLDER .. "whole-input/declined",
    stalls = true,
    apply = edits.wrapping(Task, "answer", function(original, task, key, answer)
      return answer.action == "accept" and original(task, key, answer)
    end),
  },
  {
    requirement = "tasks:input:stray-answers-ignored",
    name = "lets a repeated answer replace the first",
    scenario = FOLDER .. "partial-input",
    apply = edits.wrapping(Task, "answer", function(original, task, key, answer)
      original(task, key, answer)
      task.answers[key] = answer
    end),
  },
})
