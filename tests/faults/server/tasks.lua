-- Servers that get the tasks extension wrong.
local Job = require("peers.tasks.job")
local ServerCall = require("peers.server.call")
local Store = require("peers.tasks.store")
local edits = require("tests.faults.edits")
local hosting = require("peers.tasks.hosting")
local json = require("native.json")
local protocol = require("peers.protocol")
local shared = require("tests.faults.tasks")
local terms = require("peers.tasks.terms")
local values = require("harness.runtime.values")

local HTTP = { transport = "http" }

local function receiving(method, edit)
  return edits.wrapping(ServerCall, "default", function(original, call)
    if call.method ~= method or not edit(call) then
      original(call)
    end
  end)
end

local function refusing(code)
  return function(call)
    call:error(code)
    return true
  end
end

local function acknowledging(call)
  call:result({})
  return true
end

local function handles(edit)
  return edits.server_results("tools/call", function(result, message)
    if result.resultType == "task" then
      edit(result, message)
    end
  end)
end

local function polls(status, edit)
  return edits.server_results("tasks/get", function(result)
    if result.status == status then
      edit(result)
    end
  end)
end

local function enabling(is_enough)
  return edits.wrapping(hosting, "is_enabled", function(original, call)
    return original(call) or is_enough(call.message:capabilities("client"), call)
  end)
end

local function remembering_declarations()
  local was_declared = false
  return enabling(function(_, call)
    was_declared = was_declared or Store.of(call.server.state).jobs[1] ~= nil
    return was_declared
  end)
end

local function announcing(act)
  return edits.wrapping(hosting, "announce", function(original, server, job)
    for _, listen in ipairs(server.subscriptions) do
      act(listen, job)
    end
    original(server, job)
  end)
end

local ROWS = {
  {
    "handle:only-when-declared",
    "negotiation",
    "remembers an earlier declaration",
    remembering_declarations(),
  },
  {
    "handle:only-when-declared",
    "negotiation",
    "takes any extension for this one",
    enabling(function(declared)
      return declared.extensions
    end),
  },
  {
    "handle:tagged-task",
    "lifecycle",
    "tags a handle complete",
    handles(function(result)
      result.resultType = "complete"
    end),
  },
  {
    "handle:nothing-else-tagged",
    "lifecycle",
    "nests the task as 2025-11-25 did",
    handles(function(result, message)
      message.result = { resultType = "task", task = result }
    end),
  },
  {
    "handle:nothing-else-tagged",
    "cancel",
    "tags an acknowledgment as a task",
    edits.server_results("tasks/cancel", function(result)
      result.resultType = "task"
    end),
  },
  {
    "handle:ends-input-rounds",
    "after-input-round",
    "carries a round's state into the handle",
    handles(function(result)
      result.requestState = "round-2"
    end),
  },
  {
    "handle:ends-input-rounds",
    "after-input-round",
    "makes the task before the round",
    edits.server_results("tools/call", function(result)
      result.taskId = result.taskId or "early"
    end),
  },
  {
    "state:members",
    "lifecycle",
    "has no ttlMs",
    shared.summaries(function(task)
      task.ttlMs = nil
    end),
  },
  {
    "state:members",
    "lifecycle",
    "gives the interval in seconds",
    shared.summaries(function(task)
      task.pollIntervalMs = 0.005
    end),
  },
  {
    "state:members",
    "lifecycle",
    "gives only a date",
    shared.summaries(function(task)
      task.createdAt = task.createdAt:sub(1, 10)
    end),
  },
  {
    "state:no-leftovers",
    "lifecycle",
    "also gives ttl",
    shared.summaries(function(task)
      task.ttl = task.ttlMs
    end),
  },
  {
    "state:has-payload",
    "lifecycle",
    "leaves out the result",
    polls("completed", function(task)
      task.result = nil
    end),
  },
  {
    "state:has-payload",
    "protocol-error",
    "gives the error as text",
    polls("failed", function(task)
      task.error = task.error.message
    end),
  },
  {
    "state:has-payload",
    "input",
    "leaves out the input requests",
    polls("input_required", function(task)
      task.inputRequests = nil
    end),
  },
  {
    "state:has-payload",
    "notifications",
    "notifies without the result",
    edits.server_sends(function(message)
      if message.method == "notifications/tasks" then
        message.params.result = nil
      end
    end),
  },
  {
    "state:failure-explained",
    "protocol-error",
    "fails without a word",
    polls("failed", function(task)
      task.statusMessage = nil
    end),
  },
  {
    "state:stays-ended",
    "lifecycle",
    "cancels a completed task",
    edits.wrapping(Job, "cancel", function(_, job)
      job.status = "cancelled"
    end),
  },
  {
    "poll:tagged-complete",
    "lifecycle",
    "tags a poll as a task",
    polls("completed", function(task)
      task.resultType = "task"
    end),
  },
  {
    "poll:true-status",
    "cancel",
    "shows a running task as waiting",
    polls("working", function(task)
      task.status, task.inputRequests = "input_required", {}
    end),
  },
  {
    "poll:true-status",
    "cancel",
    "shows a cancelled task as failed",
    polls("cancelled", function(task)
      task.status, task.error = "failed", { code = -32603, message = "Aborted" }
    end),
  },
  {
    "creation:durable",
    "lifecycle",
    "stores a task after its handle has gone out",
    edits.wrapping(Store, "find", function(original, store, ...)
      local is_stored = store.was_asked
      store.was_asked = true
      return is_stored and original(store, ...) or nil
    end),
  },
  {
    "creation:needs-extension-32021",
    "required",
    "refuses with -32602",
    edits.server_errors(protocol.MISSING_CAPABILITY, function(failure)
      failure.code = protocol.INVALID_PARAMS
    end),
  },
  {
    "creation:needs-extension-32021",
    "required",
    "names the capability of 2025-11-25",
    edits.server_errors(protocol.MISSING_CAPABILITY, function(failure)
      failure.data.requiredCapabilities = { tasks = {} }
    end),
  },
  {
    "outcome:result-kept",
    "lifecycle",
    "loses the content",
    polls("completed", function(task)
      task.result = { content = json.array() }
    end),
  },
  {
    "outcome:result-kept",
    "tool-error",
    "loses isError",
    polls("completed", function(task)
      task.result.isError = nil
    end),
  },
  {
    "outcome:result-kept",
    "after-input-round",
    "loses the answers of the round before",
    edits.wrapping(hosting, "start", function(original, call, work)
      call.params.inputResponses = nil
      original(call, work)
    end),
  },
  {
    "outcome:error-kept",
    "protocol-error",
    "changes the code",
    polls("failed", function(task)
      task.error.code = -32602
    end),
  },
  {
    "outcome:error-kept",
    "protocol-error",
    "turns an error into a result",
    polls("failed", function(task)
      task.status, task.error, task.result = "completed", nil, { content = json.array(), isError = true }
    end),
  },
  {
    "outcome:tool-error-completes",
    "tool-error",
    "fails a task for isError, as 2025-11-25 did",
    edits.wrapping(Job, "finish", function(_, job, ending)
      job:settle("failed", ending)
    end),
  },
  {
    "input:keys-unique",
    "input",
    "changes the request under a key",
    edits.wrapping(Job, "details", function(original, job)
      local task = json.decode(json.encode(original(job)))
      for _, request in pairs(task.inputRequests or {}) do
        request.params.message = "Question " .. math.random(0)
      end
      return task
    end),
  },
  {
    "input:keys-unique",
    "partial-input",
    "asks again under a key that was answered",
    edits.wrapping(Job, "answer", function(original, job, key, answer)
      job.asked = job.asked or values.merge(job.questions)
      if job.answers[key] then
        job.questions[key], job.answers[key] = job.asked[key], nil
      else
        original(job, key, answer)
      end
    end),
    { stalls = true },
  },
  {
    "input:all-outstanding",
    "input",
    "shows a request only once",
    edits.wrapping(Job, "details", function(original, job)
      local task = original(job)
      task.inputRequests, job.was_shown =
        job.was_shown and task.inputRequests and {} or task.inputRequests, job.was_shown or task.inputRequests
      return task
    end),
  },
  {
    "input:all-outstanding",
    "partial-input",
    "shows one request at a time",
    polls("input_required", function(task)
      task.inputRequests.user_name = not task.inputRequests.confirm and task.inputRequests.user_name or nil
    end),
    { stalls = true },
  },
  {
    "input:update-resumes",
    "input",
    "fails once it has its answer",
    edits.wrapping(Job, "finish", function(original, job)
      original(job, { error = { code = -32603, message = "The answer was lost" } })
    end),
  },
  {
    "input:stray-answers-ignored",
    "input",
    "takes any answer for the one that it wants",
    edits.wrapping(Job, "answer", function(original, job, _, answer)
      original(job, next(job.questions), answer)
    end),
  },
  {
    "input:stray-answers-ignored",
    "partial-input",
    "refuses a second answer",
    receiving("tasks/update", function(call)
      local job = Store.of(call.server.state):find(call.params.taskId)
      return job.answers[next(call.params.inputResponses)] and refusing(protocol.INVALID_PARAMS)(call)
    end),
  },
  {
    "update:acknowledged",
    "input",
    "acknowledges with the status",
    edits.server_results("tasks/update", function(result)
      result.status = "working"
    end),
  },
  {
    "update:acknowledged",
    "input",
    "acknowledges without a resultType",
    edits.server_results("tasks/update", function(result)
      result.resultType = nil
    end),
  },
  {
    "cancel:acknowledged",
    "cancel",
    "answers with the task, as 2025-11-25 did",
    edits.server_results("tasks/cancel", function(result)
      result.status = "cancelled"
    end),
  },
  {
    "cancel:acknowledged",
    "lifecycle",
    "refuses to cancel a task that has ended",
    receiving("tasks/cancel", refusing(protocol.INVALID_PARAMS)),
  },
  {
    "notifications:status-only",
    "notifications",
    "reports progress on the subscription",
    announcing(function(listen, job)
      listen:notify("notifications/progress", { progressToken = job.token or 0, progress = math.random() })
    end),
  },
  {
    "notifications:only-requested",
    "notifications",
    "tells of every task",
    announcing(function(listen, job)
      listen:notify("notifications/tasks", job:details())
    end),
  },
  {
    "notifications:match-polls",
    "notifications",
    "notifies with a shortened result",
    edits.server_sends(function(message)
      if message.method == "notifications/tasks" and message.params.result then
        message.params.result.content = json.array()
      end
    end),
  },
  {
    "discover:no-legacy-capability",
    "negotiation",
    "advertises both kinds",
    edits.server_results("server/discover", function(result)
      result.capabilities.tasks = terms.SERVER_OFFER
    end),
  },
  {
    "discover:declares-extension",
    "",
    "advertises only the older kind",
    edits.server_results("server/discover", function(result)
      result.capabilities.tasks, result.capabilities.extensions = terms.SERVER_OFFER, nil
    end),
    { scenario = "server/lifecycle/discover" },
  },
  {
    "errors:unknown-poll-32602",
    "unknown",
    "gives -32603 for an unknown task",
    edits.server_errors(protocol.INVALID_PARAMS, function(failure)
      failure.code = protocol.INTERNAL_ERROR
    end),
  },
  {
    "errors:unknown-poll-32602",
    "unknown",
    "matches the start of an id",
    edits.wrapping(Store, "find", function(original, store, id, owner)
      return original(store, type(id) == "string" and id:sub(1, 32), owner)
    end),
  },
  {
    "errors:unknown-task-32602",
    "unknown",
    "acknowledges any update",
    receiving("tasks/update", acknowledging),
  },
  {
    "errors:unknown-task-32602",
    "unknown",
    "acknowledges any cancellation",
    receiving("tasks/cancel", acknowledging),
  },
  {
    "errors:undeclared-32021",
    "negotiation",
    "serves a poll that declares nothing",
    enabling(function(_, call)
      return call.method == "tasks/get"
    end),
  },
  {
    "errors:undeclared-32021",
    "negotiation",
    "accepts the capability of 2025-11-25",
    enabling(function(declared)
      return declared.tasks
    end),
  },
  {
    "errors:undeclared-listen-32021",
    "undeclared-listen",
    "lets anyone listen for tasks",
    enabling(function(_, call)
      return call.method == "subscriptions/listen"
    end),
  },
  {
    "routing:mismatch-32020",
    "routing",
    "does not read the Mcp-Name of a cancellation",
    receiving("tasks/cancel", function(call)
      call.headers["mcp-name"] = call.params.taskId
    end),
    HTTP,
  },
  {
    "removed:methods-32601",
    "removed",
    "still serves tasks/result",
    receiving("tasks/result", acknowledging),
  },
  { "removed:methods-32601", "removed", "still serves tasks/list", receiving("tasks/list", acknowledging) },
  {
    "removed:task-parameter-ignored",
    "removed",
    "takes the task parameter as consent",
    enabling(function(_, call)
      return call.params.task
    end),
  },
  {
    "removed:task-parameter-ignored",
    "removed",
    "refuses the task parameter",
    receiving("tools/call", function(call)
      return call.params.task and refusing(protocol.INVALID_PARAMS)(call)
    end),
  },
  {
    "eras:extension-is-modern",
    "in-legacy-session",
    "honours the extension at 2025-11-25",
    edits.wrapping(hosting, "wants_task", function(_, call)
      return terms.has_extension(call.message:capabilities("client"))
    end),
    { revision = terms.REVISION },
  },
  {
    "eras:legacy-tasks-served",
    "legacy-task",
    "wants the extension for any poll",
    receiving("tasks/get", function(call)
      hosting.demand_extension(call)
      return true
    end),
    HTTP,
  },
  { "security:unguessable-ids", "ids", "numbers its tasks", shared.numbering },
  {
    "security:unguessable-ids",
    "ids",
    "has ids of 32 random bits",
    shared.ids(function()
      return ("task-%08x"):format(math.random(0) >> 32)
    end),
  },
  {
    "security:bound-to-caller",
    "other-caller",
    "shows any task to anyone",
    edits.wrapping(hosting, "owner_of", function() end),
    HTTP,
  },
  {
    "security:bound-to-caller",
    "other-caller",
    "lets anyone cancel",
    receiving("tasks/cancel", function(call)
      call.headers.authorization = "Bearer test-owner"
    end),
    HTTP,
  },
  { false, "*", "never acts on a cancellation", edits.wrapping(Job, "cancel", function() end) },
  {
    false,
    "",
    "never makes a task of a tool that needs none",
    edits.wrapping(hosting, "wants_task", function(original, call)
      return call.params.name == "failing_job" and original(call)
    end),
    {
      scenario = {
        "server/tasks/lifecycle",
        "server/tasks/cancel",
        "server/tasks/negotiation",
        "server/tasks/input",
      },
      stalls = true,
    },
  },
  {
    false,
    "*",
    "has short ids, no interval and no time to live",
    function()
      shared.ids(function()
        return require("native.host").base64(("i8i4"):pack(math.random(0), math.random(0) >> 33))
      end)()
      shared.summaries(function(task)
        task.ttlMs, task.pollIntervalMs = json.null, nil
      end)()
    end,
    HTTP,
  },
  {
    false,
    "*input",
    "goes on showing a request that has been answered",
    edits.wrapping(Job, "details", function(original, job)
      job.asked = job.asked or job.status == "input_required" and values.merge(job.questions) or nil
      return values.merge(
        original(job),
        job.status == "input_required" and { inputRequests = job.asked } or nil
      )
    end),
  },
}

return shared.overlays({ requirement = "tasks:", scenario = "server/tasks/", revision = "2026-07-28" }, ROWS)
