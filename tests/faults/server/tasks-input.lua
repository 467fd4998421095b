-- Servers that get the input and the notifications of the extension's tasks wrong.
local Job = require("peers.tasks.job")
local Store = require("peers.tasks.store")
local edits = require("tests.faults.edits")
local hosting = require("peers.tasks.hosting")
local json = require("native.json")
local protocol = require("peers.protocol")
local shared = require("tests.faults.tasks")
local values = require("harness.runtime.values")

local FOLDER = "server/tasks/"

local function announcing(act)
  return edits.wrapping(hosting, "announce", function(original, server, job)
    for _, listen in ipairs(server.subscriptions) do
      act(listen, job)
    end
    original(server, job)
  end)
end

return shared.trials(protocol.MODERN, {
  {
    requirement = "tasks:input:keys-unique",
    name = "changes the request under a key",
    scenario = FOLDER .. "input",
    apply = edits.wrapping(Job, "details", function(original, job)
      local task = json.decode(json.encode(original(job)))
      for _, request in pairs(task.inputRequests or {}) do
        request.params.message = "Question " .. math.random(0)
      end
      return task
    end),
  },
  {
    requirement = "tasks:input:keys-unique",
    name = "asks again under a key that was answered",
    scenario = FOLDER .. "partial-input",
    stalls = true,
    apply = edits.wrapping(Job, "answer", function(original, job, key, answer)
      job.asked = job.asked or values.merge(job.questions)
      if job.answers[key] then
        job.questions[key], job.answers[key] = job.asked[key], nil
      else
        original(job, key, answer)
      end
    end),
  },
  {
    requirement = "tasks:input:all-outstanding",
    name = "shows a request only once",
    scenario = FOLDER .. "input",
    apply = edits.wrapping(Job, "details", function(original, job)
      local task = original(job)
      task.inputRequests, job.was_shown =
        job.was_shown and task.inputRequests and {} or task.inputRequests, job.was_shown or task.inputRequests
      return task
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
    apply = edits.wrapping(Job, "finish", function(original, job)
      original(job, { error = { code = -32603, message = "The answer was lost" } })
    end),
  },
  {
    requirement = "tasks:input:stray-answers-ignored",
    name = "takes any answer for the one that it wants",
    scenario = FOLDER .. "input",
    apply = edits.wrapping(Job, "answer", function(original, job, _, answer)
      original(job, next(job.questions), answer)
    end),
  },
  {
    requirement = "tasks:input:stray-answers-ignored",
    name = "refuses a second answer",
    scenario = FOLDER .. "partial-input",
    apply = shared.taking("tasks/update", function(call)
      local job = Store.of(call.server.state):find(call.params.taskId)
      return job.answers[next(call.params.inputResponses)] and shared.refusing(protocol.INVALID_PARAMS)(call)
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
    apply = announcing(function(listen, job)
      listen:notify("notifications/progress", { progressToken = job.token or 0, progress = math.random() })
    end),
  },
  {
    requirement = "tasks:notifications:only-requested",
    name = "tells of every task",
    scenario = FOLDER .. "notifications",
    apply = announcing(function(listen, job)
      listen:notify("notifications/tasks", job:details())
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
    apply = edits.wrapping(Job, "details", function(original, job)
      job.asked = job.asked or job.status == "input_required" and values.merge(job.questions) or nil
      return values.merge(
        original(job),
        job.status == "input_required" and { inputRequests = job.asked } or nil
      )
    end),
  },
})
