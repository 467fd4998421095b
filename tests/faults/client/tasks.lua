-- Clients that get the tasks extension wrong, or that have no limits with tasks of either kind.
local Pursuit = require("peers.tasks.pursuit")
local edits = require("tests.faults.edits")
local following = require("peers.reference.layers.tasks")
local inputs = require("peers.inputs")
local shared = require("tests.faults.tasks")
local terms = require("peers.tasks.terms")
local values = require("harness.runtime.values")

local HTTP, LEGACY = { transport = "http" }, { revision = terms.REVISION }

local function acting(edit)
  return edits.wrapping(Pursuit, "act_on", function(original, pursuit, task)
    return edit(task, function()
      return original(pursuit, task)
    end, pursuit)
  end)
end

local function naming_task(name)
  return edits.client_sends(function(message, bend)
    local id = values.get(message.params, "taskId")
    bend.headers = id and { ["Mcp-Name"] = name(id) } or bend.headers
  end)
end

local function answering(answer)
  return edits.wrapping(Pursuit, "supply", function(original, pursuit, task)
    pursuit.answer = answer
    return original(pursuit, task)
  end)
end

local function canned(request)
  return inputs.ANSWERS[request.method]
end

local never_overdue = edits.wrapping(Pursuit, "is_overdue", function() end)

local leaving_it_running = shared.asking(function(method)
  return method == "tasks/cancel" and {} or nil
end)

local ROWS = {
  {
    "handle:either-answer-handled",
    "handle/with-a-task",
    "gives the handle to the caller",
    edits.wrapping(following, "take_handle", function(_, _, _, handle)
      return { result = handle }
    end),
  },
  {
    "handle:either-answer-handled",
    "handle/at-once",
    "insists on a task",
    edits.wrapping(following, "request", function(original, application, proceed, command)
      return command.task and following.follow(application, command, proceed(command).result)
        or original(application, proceed, command)
    end),
  },
  {
    "handle:either-answer-handled",
    "handle/with-a-task-that-has-ended",
    "looks for the result in the handle",
    edits.wrapping(Pursuit, "follow", function(original, pursuit, task)
      return task.status == "completed" and { result = task.result or {} } or original(pursuit, task)
    end),
  },
  {
    "handle:misplaced-is-invalid",
    "misplaced-handle",
    "follows a task for any method",
    edits.wrapping(following, "take_handle", function(_, ...)
      return following.follow(...)
    end),
  },
  { "polling:respects-interval", "polling", "polls as fast as it can", shared.hurrying },
  { "polling:respects-interval", "polling", "reads the interval only once", shared.keeping_first_interval },
  { "polling:until-ended", "polling", "polls once", shared.polling_once },
  {
    "input:requests-noticed",
    "input",
    "takes input_required for working",
    edits.wrapping(Pursuit, "supply", function() end),
    { stalls = true },
  },
  { "input:answered-by-update", "input", "gives up on a task that asks", answering(function() end) },
  {
    "input:watched-after-update",
    "input",
    "takes the acknowledgment for the result",
    acting(function(task, usual)
      return usual() or task.status == "input_required" and { result = {} } or nil
    end),
  },
  {
    "input:same-trust",
    "input",
    "accepts a form without asking the application",
    answering(function(request)
      return request.method == "elicitation/create" and { action = "accept", content = { confirmed = false } }
        or canned(request)
    end),
  },
  {
    "input:same-trust",
    "undeclared-input",
    "samples for a task though it has not declared sampling",
    answering(canned),
  },
  {
    "input:presented-once",
    "input",
    "asks the application at each poll",
    acting(function(task, usual, pursuit)
      for key, request in pairs(task.inputRequests or {}) do
        if pursuit.answered[key] then
          pursuit.answer(request)
        end
      end
      return usual()
    end),
  },
  {
    "input:answered-once",
    "input",
    "answers at each poll",
    acting(function(_, usual, pursuit)
      pursuit.answered = {}
      return usual()
    end),
  },
  { "cancel:by-request", "cancel", "cancels the request that made the task", shared.cancelling_the_call },
  {
    "routing:name-is-task-id",
    "handle/with-a-task",
    "sends no Mcp-Name with a poll",
    naming_task(function()
      return false
    end),
    HTTP,
  },
  {
    "routing:name-is-task-id",
    "handle/with-a-task",
    "names the tool in a poll",
    naming_task(function()
      return "test_simple_text"
    end),
    HTTP,
  },
  {
    "routing:name-is-task-id",
    "handle/with-an-id-that-no-header-can-hold",
    "does not encode the id",
    naming_task(tostring),
    HTTP,
  },
  { "limits:polls-bounded", "limits/stuck", "polls for ever", never_overdue },
  { "limits:polls-bounded", "limits/stuck", "polls for ever at 2025-11-25", never_overdue, LEGACY },
  {
    "limits:inputs-bounded",
    "limits/endless-input",
    "answers for ever",
    edits.wrapping(Pursuit, "has_answered_enough", function() end),
  },
  {
    "limits:cancel-reaches-task",
    "limits/local-cancel",
    "only stops polling",
    leaving_it_running,
    { stalls = true },
  },
  {
    "limits:bad-ending-reported",
    "limits/bad-ending/failed",
    "reports a failed task as a success",
    acting(function(task, usual)
      return task.status == "failed" and { result = task } or usual()
    end),
  },
  {
    "limits:bad-ending-reported",
    "limits/bad-ending/cancelled",
    "reports a cancelled task as a success",
    acting(function(task, usual)
      return task.status == "cancelled" and { result = {} } or usual()
    end),
    LEGACY,
  },
  {
    false,
    "input",
    "leaves input requests to the application",
    function()
      following.features = { "tasks-extension" }
      Pursuit.supply = function() end
    end,
  },
  {
    false,
    "input",
    "answers one request at a time",
    edits.wrapping(Pursuit, "supply", function(original, pursuit, task)
      for key, request in pairs(task.inputRequests) do
        original(pursuit, { inputRequests = { [key] = request } })
      end
    end),
  },
  {
    false,
    "cancel",
    "forgets a task that the application no longer wants",
    leaving_it_running,
    { breaks_policy = true },
  },
}

return shared.overlays({ requirement = "tasks:", scenario = "client/tasks/", revision = "2026-07-28" }, ROWS)
