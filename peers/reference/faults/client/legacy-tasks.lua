-- Clients that get the tasks of 2025-11-25 wrong.
local Poller = require("peers.tasks.poller")
local edits = require("peers.reference.faults.edits")
local either_role = require("peers.reference.faults.legacy_tasks")
local following = require("peers.reference.layers.tasks")
local hosted = require("peers.reference.layers.hosted_tasks")
local shared = require("peers.reference.faults.tasks")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local FOLDER = "client/legacy-tasks/"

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

local OWN = {
  {
    requirement = "legacy-tasks:capability:declared",
    name = "makes tasks that it has not declared",
    scenario = FOLDER .. "undeclared",
    apply = accepting_any,
  },
  {
    requirement = "legacy-tasks:capability:parameter-ignored",
    name = "acts on a task parameter that it has not declared",
    scenario = FOLDER .. "undeclared/only-elicitation",
    apply = accepting_any,
  },
  {
    requirement = "legacy-tasks:capability:none-declared",
    name = "has no tasks, and acts on the task parameter",
    scenario = FOLDER .. "undeclared/no-tasks",
    apply = accepting_any,
  },
  {
    requirement = "legacy-tasks:creation:answers-with-handle",
    name = "answers a request for a task with its result",
    scenario = FOLDER .. "receiver-lifecycle",
    apply = edits.wrapping(hosted, "accepts", function() end),
  },
  {
    requirement = "legacy-tasks:creation:prompt",
    name = "gives no handle until the work is done",
    scenario = FOLDER .. "receiver-cancel",
    stalls = true,
    apply = edits.wrapping(hosted, "start", function() end),
  },
  {
    requirement = "legacy-tasks:related:on-messages",
    name = "does not tag its answer",
    scenario = FOLDER .. "input/with-result",
    apply = edits.wrapping(hosted, "transmit", function(_, _, proceed, ...)
      return proceed(...)
    end),
  },
  {
    requirement = "legacy-tasks:augment:only-if-declared",
    name = "asks any server for a task",
    scenario = FOLDER .. "tool-support/other-capability",
    apply = augmenting(always),
  },
  {
    requirement = "legacy-tasks:tools:task-only-if-allowed",
    name = "goes by the tool alone",
    scenario = FOLDER .. "tool-support/no-capability",
    apply = edits.wrapping(tasks, "takes", always),
  },
  {
    requirement = "legacy-tasks:tools:task-only-if-allowed",
    name = "goes by the capability alone",
    scenario = FOLDER .. "tool-support/forbidden",
    apply = augmenting(always),
  },
  {
    requirement = "legacy-tasks:tools:task-only-if-allowed",
    name = "takes a tool that says nothing to allow tasks",
    scenario = FOLDER .. "tool-support/unstated",
    apply = edits.wrapping(tasks, "support_of", function(_, tool)
      return values.get(tool, "execution", "taskSupport") or "optional"
    end),
  },
  {
    requirement = "legacy-tasks:tools:task-when-required",
    name = "never asks for a task",
    scenario = FOLDER .. "tool-support/required",
    apply = augmenting(function() end),
  },
  {
    requirement = "legacy-tasks:input:fetched-with-result",
    name = "only polls a task that needs input",
    scenario = FOLDER .. "input/with-result",
    apply = edits.wrapping(Poller, "act_on", function(original, poller, task)
      return task.status ~= "input_required" and original(poller, task) or nil
    end),
  },
  {
    requirement = "legacy-tasks:input:on-any-stream",
    name = "serves a task's requests only with tasks/result",
    scenario = FOLDER .. "input/on-get-stream",
    transport = "http",
    apply = edits.wrapping(hosted, "receive", function(original, application, proceed, message)
      if message.kind == "request" and values.get(message.channel, "opening", "method") ~= "tasks/result" then
        return application.client:transmit({
          jsonrpc = "2.0",
          id = message.id,
          error = { code = -32600, message = "Not here" },
        })
      end
      original(application, proceed, message)
    end),
  },
  {
    requirement = "legacy-tasks:list:opaque-cursor",
    name = "takes a cursor for a number",
    scenario = FOLDER .. "list",
    apply = edits.client_requests("tasks/list", function(params)
      params.cursor = params.cursor and tostring(math.tointeger(params.cursor) or params.cursor)
    end),
  },
  {
    requirement = "legacy-tasks:cancel:task-may-vanish",
    name = "confirms a cancellation with a poll",
    scenario = FOLDER .. "vanishing",
    apply = edits.wrapping(following, "request", function(original, application, proceed, command)
      local report = original(application, proceed, command)
      return command.method == "tasks/cancel" and proceed(values.merge(command, { method = "tasks/get" }))
        or report
    end),
  },
  {
    requirement = "legacy-tasks:result:fetched-after-failure",
    name = "makes up an error for a failed task",
    scenario = FOLDER .. "failed-result/tool-error",
    field_bug = "F09",
    transport = "http",
    apply = edits.wrapping(Poller, "act_on", function(original, poller, task)
      return task.status == "failed" and { error = { code = -32603, message = "The task failed" } }
        or original(poller, task)
    end),
  },
  {
    requirement = "legacy-tasks:result:fetched-after-failure",
    name = "fetches a task's error, and reports its own",
    scenario = FOLDER .. "failed-result/json-rpc-error",
    field_bug = "F09",
    apply = edits.wrapping(Poller, "act_on", function(original, poller, task)
      local ending = original(poller, task)
      return ending and ending.error and { error = { code = -32603, message = "The task failed" } } or ending
    end),
  },
  {
    requirement = "legacy-tasks:cancel:by-request",
    name = "cancels the request that made the task",
    scenario = "client/tasks/cancel",
    apply = shared.cancelling_the_call,
  },
}

return shared.mutations(tasks.REVISION, OWN, either_role(FOLDER .. "receiver-", FOLDER .. "polling"))
