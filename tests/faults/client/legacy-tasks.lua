-- Clients that get the tasks of 2025-11-25 wrong.
local Pursuit = require("peers.tasks.pursuit")
local edits = require("tests.faults.edits")
local either_role = require("tests.faults.legacy_tasks")
local following = require("peers.reference.layers.tasks")
local hosted = require("peers.reference.layers.hosted_tasks")
local shared = require("tests.faults.tasks")
local terms = require("peers.tasks.terms")
local values = require("harness.runtime.values")

local function augmenting(decide)
  return edits.wrapping(following, "augments", function(original, application, command)
    return command.method == "tools/call" and decide(original(application, command))
  end)
end

local function always()
  return true
end

local accepting_any = edits.wrapping(hosted, "accepts", function(_, _, request)
  return request.params.task ~= nil
end)

local ROWS = {
  { "capability:declared", "undeclared", "makes tasks that it has not declared", accepting_any },
  {
    "capability:parameter-ignored",
    "undeclared",
    "acts on a task parameter that it has not declared",
    accepting_any,
  },
  {
    "creation:answers-with-handle",
    "receiver-lifecycle",
    "answers a request for a task with its result",
    edits.wrapping(hosted, "accepts", function() end),
  },
  {
    "creation:prompt",
    "receiver-cancel",
    "gives no handle until the work is done",
    edits.wrapping(hosted, "start", function() end),
    { stalls = true },
  },
  {
    "related:on-messages",
    "input/with-result",
    "does not tag its answer",
    edits.wrapping(hosted, "transmit", function(_, _, proceed, ...)
      return proceed(...)
    end),
  },
  {
    "augment:only-if-declared",
    "tool-support/other-capability",
    "asks any server for a task",
    augmenting(always),
  },
  {
    "tools:task-only-if-allowed",
    "tool-support/no-capability",
    "goes by the tool alone",
    edits.wrapping(terms, "takes", always),
  },
  {
    "tools:task-only-if-allowed",
    "tool-support/forbidden",
    "goes by the capability alone",
    augmenting(always),
  },
  {
    "tools:task-only-if-allowed",
    "tool-support/unstated",
    "takes a tool that says nothing to allow tasks",
    edits.wrapping(terms, "support_of", function(_, tool)
      return values.get(tool, "execution", "taskSupport") or "optional"
    end),
  },
  {
    "tools:task-when-required",
    "tool-support/required",
    "never asks for a task",
    augmenting(function() end),
  },
  {
    "input:fetched-with-result",
    "input/with-result",
    "only polls a task that needs input",
    edits.wrapping(Pursuit, "act_on", function(original, pursuit, task)
      return task.status ~= "input_required" and original(pursuit, task) or nil
    end),
  },
  {
    "input:on-any-stream",
    "input/on-get-stream",
    "serves a task's requests only with tasks/result",
    edits.wrapping(hosted, "receive", function(original, application, proceed, message)
      if message.kind == "request" and values.get(message.channel, "opening", "method") ~= "tasks/result" then
        return application.client:transmit({
          jsonrpc = "2.0",
          id = message.id,
          error = { code = -32600, message = "Not here" },
        })
      end
      original(application, proceed, message)
    end),
    { transport = "http" },
  },
  {
    "list:opaque-cursor",
    "list",
    "takes a cursor for a number",
    edits.client_requests("tasks/list", function(params)
      params.cursor = params.cursor and tostring(math.tointeger(params.cursor) or params.cursor)
    end),
  },
  {
    "cancel:task-may-vanish",
    "vanishing",
    "confirms a cancellation with a poll",
    edits.wrapping(following, "request", function(original, application, proceed, command)
      local report = original(application, proceed, command)
      return command.method == "tasks/cancel" and proceed(values.merge(command, { method = "tasks/get" }))
        or report
    end),
  },
  {
    "result:fetched-after-failure",
    "failed-result/tool-error",
    "makes up an error for a failed task",
    edits.wrapping(Pursuit, "act_on", function(original, pursuit, task)
      return task.status == "failed" and { error = { code = -32603, message = "The task failed" } }
        or original(pursuit, task)
    end),
    { field_bug = "F09", transport = "http" },
  },
  {
    "result:fetched-after-failure",
    "failed-result/json-rpc-error",
    "fetches a task's error, and reports its own",
    edits.wrapping(Pursuit, "act_on", function(original, pursuit, task)
      local ending = original(pursuit, task)
      return ending and ending.error and { error = { code = -32603, message = "The task failed" } } or ending
    end),
    { field_bug = "F09" },
  },
  {
    "cancel:by-request",
    "",
    "cancels the request that made the task",
    shared.cancelling_the_call,
    { scenario = "client/tasks/cancel" },
  },
}

local FOLDER = "client/legacy-tasks/"

return shared.overlays(
  { requirement = "legacy-tasks:", scenario = FOLDER, revision = terms.REVISION },
  ROWS,
  either_role(FOLDER .. "receiver-", FOLDER .. "polling")
)
