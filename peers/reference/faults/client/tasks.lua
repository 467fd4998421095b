-- Clients that get the tasks extension wrong, or that have no limits with tasks of either kind.
local Poller = require("peers.tasks.poller")
local edits = require("peers.reference.faults.edits")
local following = require("peers.reference.layers.tasks")
local inputs = require("harness.lua.mcp.inputs")
local shared = require("peers.reference.faults.tasks")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local FOLDER = "client/tasks/"

local function acting(edit)
  return edits.wrapping(Poller, "act_on", function(original, poller, task)
    return edit(task, function()
      return original(poller, task)
    end, poller)
  end)
end

local function naming_task(name)
  return edits.client_sends(function(message, bend)
    local id = values.get(message.params, "taskId")
    bend.headers = id and { ["Mcp-Name"] = name(id) } or bend.headers
  end)
end

local function answering(answer)
  return edits.wrapping(Poller, "supply", function(original, poller, task)
    poller.answer = answer
    return original(poller, task)
  end)
end

local function canned(request)
  return inputs.ANSWERS[request.method]
end

local never_overdue = edits.wrapping(Poller, "is_overdue", function() end)

local leaving_it_running = shared.asking(function(method)
  return method == "tasks/cancel" and {} or nil
end)

return shared.mutations("2026-07-28", {
  {
    requirement = "tasks:handle:either-answer-handled",
    name = "gives the handle to the caller",
    scenario = FOLDER .. "handle/with-a-task",
    apply = edits.wrapping(following, "take_handle", function(_, _, _, handle)
      return { result = handle }
    end),
  },
  {
    requirement = "tasks:handle:either-answer-handled",
    name = "insists on a task",
    scenario = FOLDER .. "handle/at-once",
    apply = edits.wrapping(following, "request", function(original, application, proceed, command)
      return command.task and following.follow(application, command, proceed(command).result)
        or original(application, proceed, command)
    end),
  },
  {
    requirement = "tasks:handle:either-answer-handled",
    name = "looks for the result in the handle",
    scenario = FOLDER .. "handle/with-a-task-that-has-ended",
    apply = edits.wrapping(Poller, "follow", function(original, poller, task)
      return task.status == "completed" and { result = task.result or {} } or original(poller, task)
    end),
  },
  {
    requirement = "tasks:handle:either-answer-handled",
    name = "expects no handle in answer to a retry",
    scenario = FOLDER .. "after-input-round",
    apply = edits.wrapping(following, "take_handle", function(original, application, command, handle)
      local is_retry = application.calls[command.id].sent.params.inputResponses
      return is_retry and { result = handle } or original(application, command, handle)
    end),
  },
  {
    requirement = "tasks:handle:misplaced-is-invalid",
    name = "follows a task for any method",
    scenario = FOLDER .. "misplaced-handle",
    apply = edits.wrapping(following, "take_handle", function(_, ...)
      return following.follow(...)
    end),
  },
  {
    requirement = "tasks:polling:respects-interval",
    name = "polls as fast as it can",
    scenario = FOLDER .. "polling",
    apply = shared.hurrying,
  },
  {
    requirement = "tasks:polling:respects-interval",
    name = "reads the interval only once",
    scenario = FOLDER .. "polling",
    apply = shared.keeping_first_interval,
  },
  {
    requirement = "tasks:polling:until-ended",
    name = "polls once",
    scenario = FOLDER .. "polling",
    apply = shared.polling_once,
  },
  {
    requirement = "tasks:input:requests-noticed",
    name = "takes input_required for working",
    scenario = FOLDER .. "input",
    stalls = true,
    apply = edits.wrapping(Poller, "supply", function() end),
  },
  {
    requirement = "tasks:input:answered-by-update",
    name = "gives up on a task that asks",
    scenario = FOLDER .. "input",
    apply = answering(function() end),
  },
  {
    requirement = "tasks:input:watched-after-update",
    name = "takes the acknowledgment for the result",
    scenario = FOLDER .. "input",
    apply = acting(function(task, usual)
      return usual() or task.status == "input_required" and { result = {} } or nil
    end),
  },
  {
    requirement = "tasks:input:same-trust",
    name = "accepts a form without asking the application",
    scenario = FOLDER .. "input",
    apply = answering(function(request)
      return request.method == "elicitation/create" and { action = "accept", content = { confirmed = false } }
        or canned(request)
    end),
  },
  {
    requirement = "tasks:input:same-trust",
    name = "samples for a task though it has not declared sampling",
    scenario = FOLDER .. "undeclared-input",
    apply = answering(canned),
  },
  {
    requirement = "tasks:input:presented-once",
    name = "asks the application at each poll",
    scenario = FOLDER .. "input",
    apply = acting(function(task, usual, poller)
      for key, request in pairs(task.inputRequests or {}) do
        if poller.answered[key] then
          poller.answer(request)
        end
      end
      return usual()
    end),
  },
  {
    requirement = "tasks:input:answered-once",
    name = "answers at each poll",
    scenario = FOLDER .. "input",
    apply = acting(function(_, usual, poller)
      poller.answered = {}
      return usual()
    end),
  },
  {
    requirement = "tasks:cancel:by-request",
    name = "cancels the request that made the task",
    scenario = FOLDER .. "cancel",
    apply = shared.cancelling_the_call,
  },
  {
    requirement = "tasks:routing:name-is-task-id",
    name = "sends no Mcp-Name with a poll",
    scenario = FOLDER .. "handle/with-a-task",
    transport = "http",
    apply = naming_task(function()
      return false
    end),
  },
  {
    requirement = "tasks:routing:name-is-task-id",
    name = "names the tool in a poll",
    scenario = FOLDER .. "handle/with-a-task",
    transport = "http",
    apply = naming_task(function()
      return "test_simple_text"
    end),
  },
  {
    requirement = "tasks:routing:name-is-task-id",
    name = "does not encode the id",
    scenario = FOLDER .. "handle/with-an-id-that-no-header-can-hold",
    transport = "http",
    apply = naming_task(tostring),
  },
  {
    requirement = "tasks:limits:polls-bounded",
    name = "polls for ever",
    scenario = FOLDER .. "limits/stuck",
    apply = never_overdue,
  },
  {
    requirement = "tasks:limits:polls-bounded",
    name = "polls for ever at 2025-11-25",
    scenario = FOLDER .. "limits/stuck",
    revision = tasks.REVISION,
    apply = never_overdue,
  },
  {
    requirement = "tasks:limits:inputs-bounded",
    name = "answers for ever",
    scenario = FOLDER .. "limits/endless-input",
    apply = edits.wrapping(Poller, "has_answered_enough", function() end),
  },
  {
    requirement = "tasks:limits:cancel-reaches-task",
    name = "only stops polling",
    scenario = FOLDER .. "limits/local-cancel",
    stalls = true,
    apply = leaving_it_running,
  },
  {
    requirement = "tasks:limits:bad-ending-reported",
    name = "reports a failed task as a success",
    scenario = FOLDER .. "limits/bad-ending/failed",
    apply = acting(function(task, usual)
      return task.status == "failed" and { result = task } or usual()
    end),
  },
  {
    requirement = "tasks:limits:bad-ending-reported",
    name = "reports a cancelled task as a success",
    scenario = FOLDER .. "limits/bad-ending/cancelled",
    revision = tasks.REVISION,
    apply = acting(function(task, usual)
      return task.status == "cancelled" and { result = {} } or usual()
    end),
  },
  {
    name = "leaves input requests to the application",
    scenario = FOLDER .. "input",
    apply = function()
      following.features = { "tasks-extension" }
      Poller.supply = function() end
    end,
  },
  {
    name = "answers one request at a time",
    scenario = FOLDER .. "input",
    apply = edits.wrapping(Poller, "supply", function(original, poller, task)
      for key, request in pairs(task.inputRequests) do
        original(poller, { inputRequests = { [key] = request } })
      end
    end),
  },
  {
    name = "forgets a task that the application no longer wants",
    scenario = FOLDER .. "cancel",
    breaks_policy = true,
    apply = leaving_it_running,
  },
  {
    requirement = "tasks:input:answered-by-update",
    name = "answers a task only once",
    scenario = FOLDER .. "input",
    stalls = true,
    apply = edits.wrapping(Poller, "supply", function(original, poller, task)
      return not next(poller.answered) and original(poller, task) or nil
    end),
  },
})
