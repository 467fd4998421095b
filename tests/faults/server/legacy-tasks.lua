-- Servers that get the tasks of 2025-11-25 wrong.
local Job = require("peers.tasks.job")
local Pursuit = require("peers.tasks.pursuit")
local ServerCall = require("peers.server.call")
local edits = require("tests.faults.edits")
local either_role = require("tests.faults.legacy_tasks")
local hosting = require("peers.tasks.hosting")
local kit = require("peers.server.kit")
local shared = require("tests.faults.tasks")
local terms = require("peers.tasks.terms")
local values = require("harness.runtime.values")
local wrap = require("peers.reference.overlays").wrap

local HTTP = { transport = "http" }

local function receiving(edit)
  return edits.wrapping(ServerCall, "default", function(original, call)
    if not edit(call) then
      original(call)
    end
  end)
end

local without_owners = edits.wrapping(hosting, "owner_of", function() end)

local ROWS = {
  {
    "capability:declared",
    "undeclared",
    "makes tasks that it has not declared",
    edits.server_sends(function(message, call)
      if call.method == "initialize" then
        message.result.capabilities.tasks = nil
      elseif call.method == "tools/call" and call.params.task then
        message.error, message.result =
          nil, { task = Job.start({}, function()
            return {}
          end):summary() }
      end
    end),
  },
  {
    "creation:prompt",
    "cancel",
    "gives no handle until the work is done",
    edits.wrapping(hosting, "start", function() end),
    { stalls = true },
  },
  {
    "capability:parameter-ignored",
    "undeclared",
    "refuses the task parameter",
    receiving(function(call)
      return call.params.task and (call:error(-32602) or true)
    end),
  },
  {
    "creation:answers-with-handle",
    "lifecycle",
    "answers a request for a task with its result",
    edits.wrapping(hosting, "wants_task", function() end),
  },
  {
    "state:errors-fail",
    "failure/tool-error",
    "completes a task whose tool has isError",
    edits.wrapping(Job, "finish", function(_, job, ending)
      job:settle(ending.error and "failed" or "completed", ending)
    end),
  },
  {
    "result:same-as-plain",
    "failure/tool-error",
    "turns isError into a JSON-RPC error",
    edits.wrapping(Job, "finish", function(original, job)
      original(job, { error = { code = -32603, message = "The task failed" } })
    end),
  },
  {
    "result:served-when-ended",
    "cancel",
    "ends the stream of tasks/result for a cancelled task",
    edits.wrapping(hosting, "conclude", function(original, call, ending)
      if call.method == "tasks/result" and ending.error then
        return call.http:finish()
      end
      original(call, ending)
    end),
    { transport = "http", field_bug = "F10", stalls = true },
  },
  {
    "poll:answered-as-json",
    "lifecycle",
    "streams the answer to a poll",
    receiving(function(call)
      call.http.stream = call.method == "tasks/get"
    end),
    HTTP,
  },
  {
    "tools:refuses-task",
    "tool-support",
    "ignores a task for a tool that allows none",
    receiving(function(call)
      return call.params.name == "test_simple_text" and (call:result(kit.tool_result("plain")) or true)
    end),
  },
  {
    "tools:refuses-plain",
    "tool-support",
    "reports a missing task as a tool error",
    edits.server_errors(-32601, function(_, message)
      message.error, message.result = nil, values.merge(kit.tool_result("needs a task"), { isError = true })
    end),
  },
  {
    "input:request-tagged",
    "input",
    "does not tag an elicitation",
    edits.server_sends(function(message)
      if message.method == "elicitation/create" then
        message.params._meta = nil
      end
    end),
  },
  {
    "input:status-shows-it",
    "input",
    "stays working while it waits",
    shared.summaries(function(task)
      task.status = task.status == "input_required" and "working" or task.status
    end),
    { stalls = true },
  },
  {
    "input:status-shows-it",
    "input",
    "stays input_required after the answer",
    edits.wrapping(Job, "answer", function() end),
    { stalls = true },
  },
  { "security:bound-to-caller", "other-caller", "shows any task to anyone", without_owners, HTTP },
  {
    "security:bound-to-caller",
    "other-caller",
    "lists everyone's tasks",
    edits.wrapping(require("peers.tasks.store"), "all", function(_, store)
      return store.jobs
    end),
    HTTP,
  },
  { "security:no-public-list", "public-list", "lists the tasks of all its clients", without_owners, HTTP },
  {
    "security:unguessable-ids",
    "several",
    "numbers tasks that any session can read",
    function()
      shared.numbering()
      without_owners()
    end,
    HTTP,
  },
  { false, "several", "numbers tasks that only their session can read", shared.numbering, HTTP },
  {
    "augment:only-if-declared",
    "requestor-restraint",
    "takes any tasks capability to cover sampling",
    edits.wrapping(terms, "takes", function(_, capabilities)
      return values.get(capabilities, "tasks") ~= nil
    end),
  },
  {
    "cancel:by-request",
    "requestor-restraint",
    "gives a task up with notifications/cancelled",
    function()
      local asker
      wrap(ServerCall, "ask", function(original, call, method, params)
        local response = original(call, method, params)
        asker = asker or { call = call, id = response.id }
        return response
      end)
      wrap(Pursuit, "give_up", function()
        asker.call:notify("notifications/cancelled", { requestId = asker.id })
        return { error = { message = "given up" } }
      end)
    end,
  },
}

local FOLDER = "server/legacy-tasks/"

return shared.overlays(
  { requirement = "legacy-tasks:", scenario = FOLDER, revision = terms.REVISION },
  ROWS,
  either_role(FOLDER, FOLDER .. "requestor")
)
