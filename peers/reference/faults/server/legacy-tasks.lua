-- Servers that get the tasks of 2025-11-25 wrong.
local Poller = require("peers.tasks.poller")
local ServerCall = require("peers.server.call")
local Store = require("peers.tasks.store")
local Task = require("peers.tasks.task")
local builders = require("peers.server.builders")
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local either_role = require("peers.reference.faults.legacy_tasks")
local hosting = require("peers.tasks.hosting")
local server_takes = require("peers.reference.faults.server_takes")
local shared = require("peers.reference.faults.tasks")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")
local wrap = require("peers.reference.mutations").wrap

local FOLDER = "server/legacy-tasks/"

local without_owners = edits.wrapping(hosting, "owner_of", function() end)

local function without_tasks()
  tasks.SERVER_OFFER = nil
end

local refusing_the_parameter = server_takes(function(call)
  return call.params.task and shared.refusing(-32602)(call)
end)

local function listing_with(edit_cursor)
  return edits.wrapping(Poller, "follow", function(original, poller, task)
    poller.ask("tasks/list", { cursor = edit_cursor(poller.ask("tasks/list", {}).result.nextCursor) })
    return original(poller, task)
  end)
end

local OWN = {
  {
    requirement = "legacy-tasks:result:wait-is-separate",
    name = "cancels a task with the request that waits for it",
    scenario = FOLDER .. "cancel",
    apply = shared.taking("tasks/result", function(call)
      local task = Store.of(call.server.state):find(call.params.taskId, hosting.owner_of(call))
      coroutines.spawn(function()
        coroutines.wait(function()
          return not call:is_open()
        end)
        assert(task):cancel()
      end)
    end),
  },
  {
    requirement = "legacy-tasks:capability:declared",
    name = "makes tasks that it has not declared",
    scenario = FOLDER .. "undeclared",
    apply = edits.server_sends(function(message, call)
      if call.method == "initialize" then
        message.result.capabilities.tasks = nil
      elseif call.method == "tools/call" and call.params.task then
        message.error, message.result =
          nil, { task = Task.start({}, function()
            return {}
          end):summary() }
      end
    end),
  },
  {
    requirement = "legacy-tasks:creation:prompt",
    name = "gives no handle until the work is done",
    scenario = FOLDER .. "cancel",
    stalls = true,
    apply = edits.wrapping(hosting, "start", function() end),
  },
  {
    requirement = "legacy-tasks:capability:parameter-ignored",
    name = "refuses the task parameter",
    scenario = FOLDER .. "undeclared",
    apply = refusing_the_parameter,
  },
  {
    requirement = "legacy-tasks:capability:none-declared",
    name = "has no tasks, and refuses the task parameter",
    scenario = FOLDER .. "undeclared",
    apply = function()
      without_tasks()
      refusing_the_parameter()
    end,
  },
  { name = "has no tasks", scenario = FOLDER .. "*", apply = without_tasks },
  {
    requirement = "legacy-tasks:creation:answers-with-handle",
    name = "answers a request for a task with its result",
    scenario = FOLDER .. "lifecycle",
    apply = edits.wrapping(hosting, "wants_task", function() end),
  },
  {
    requirement = "legacy-tasks:state:errors-fail",
    name = "completes a task whose tool has isError",
    scenario = FOLDER .. "failure/tool-error",
    apply = edits.wrapping(Task, "finish", function(_, task, ending)
      task:settle(ending.error and "failed" or "completed", ending)
    end),
  },
  {
    requirement = "legacy-tasks:result:same-as-plain",
    name = "turns isError into a JSON-RPC error",
    scenario = FOLDER .. "failure/tool-error",
    apply = edits.wrapping(Task, "finish", function(original, task)
      original(task, { error = { code = -32603, message = "The task failed" } })
    end),
  },
  {
    requirement = "legacy-tasks:result:served-when-ended",
    name = "ends the stream of tasks/result for a cancelled task",
    scenario = FOLDER .. "cancel",
    transport = "http",
    field_bug = "F10",
    stalls = true,
    apply = edits.wrapping(hosting, "conclude", function(original, call, ending)
      if call.method == "tasks/result" and ending.error then
        return call.http:finish()
      end
      original(call, ending)
    end),
  },
  {
    requirement = "legacy-tasks:poll:answered-as-json",
    name = "streams the answer to a poll",
    scenario = FOLDER .. "lifecycle",
    transport = "http",
    apply = server_takes(function(call)
      call.http.stream = call.method == "tasks/get"
    end),
  },
  {
    requirement = "legacy-tasks:tools:refuses-task",
    name = "ignores a task for a tool that allows none",
    scenario = FOLDER .. "tool-support",
    apply = server_takes(function(call)
      return call.params.name == "test_simple_text" and (call:result(builders.tool_result("plain")) or true)
    end),
  },
  {
    requirement = "legacy-tasks:tools:refuses-plain",
    name = "reports a missing task as a tool error",
    scenario = FOLDER .. "tool-support",
    apply = edits.server_errors(-32601, function(_, message)
      message.error, message.result =
        nil, values.merge(builders.tool_result("needs a task"), { isError = true })
    end),
  },
  {
    requirement = "legacy-tasks:input:request-tagged",
    name = "does not tag an elicitation",
    scenario = FOLDER .. "input",
    apply = edits.server_sends(function(message)
      if message.method == "elicitation/create" then
        message.params._meta = nil
      end
    end),
  },
  {
    requirement = "legacy-tasks:input:status-shows-it",
    name = "stays working while it waits",
    scenario = FOLDER .. "input",
    stalls = true,
    apply = shared.summaries(function(task)
      task.status = task.status == "input_required" and "working" or task.status
    end),
  },
  {
    requirement = "legacy-tasks:input:status-shows-it",
    name = "stays input_required after the answer",
    scenario = FOLDER .. "input",
    stalls = true,
    apply = edits.wrapping(Task, "answer", function() end),
  },
  {
    requirement = "legacy-tasks:security:bound-to-caller",
    name = "shows any task to anyone",
    scenario = FOLDER .. "other-caller",
    transport = "http",
    apply = without_owners,
  },
  {
    requirement = "legacy-tasks:security:bound-to-caller",
    name = "lists everyone's tasks",
    scenario = FOLDER .. "other-caller",
    transport = "http",
    apply = edits.wrapping(require("peers.tasks.store"), "all", function(_, store)
      return store.tasks
    end),
  },
  {
    requirement = "legacy-tasks:security:no-public-list",
    name = "lists the tasks of all its clients",
    scenario = FOLDER .. "public-list",
    transport = "http",
    apply = without_owners,
  },
  {
    requirement = "legacy-tasks:security:unguessable-ids",
    name = "numbers tasks that any session can read",
    scenario = FOLDER .. "several",
    transport = "http",
    apply = function()
      shared.numbering()
      without_owners()
    end,
  },
  {
    requirement = "legacy-tasks:security:bound-to-caller",
    name = "shows any task to anyone with a valid token",
    scenario = FOLDER .. "other-caller",
    transport = "http",
    protected = true,
    apply = without_owners,
  },
  {
    name = "numbers tasks that only the same credentials can read",
    scenario = FOLDER .. "several",
    transport = "http",
    protected = true,
    apply = function()
      shared.numbering()
      wrap(hosting, "owner_of", function(_, call)
        return call.headers.authorization
      end)
    end,
  },
  {
    name = "numbers tasks that only their session can read",
    scenario = FOLDER .. "several",
    transport = "http",
    apply = shared.numbering,
  },
  {
    requirement = "legacy-tasks:augment:only-if-declared",
    name = "takes any tasks capability to cover sampling",
    scenario = FOLDER .. "requestor-restraint",
    apply = edits.wrapping(tasks, "takes", function(_, capabilities)
      return values.get(capabilities, "tasks") ~= nil
    end),
  },
  {
    requirement = "legacy-tasks:input:server:fetched-with-result",
    name = "only polls a client's task that waits for input",
    scenario = FOLDER .. "requestor-input",
    apply = edits.wrapping(Poller, "act_on", function(original, poller, task)
      return task.status ~= "input_required" and original(poller, task) or nil
    end),
  },
  {
    requirement = "legacy-tasks:cancel:server:task-may-vanish",
    name = "waits for ever to see that a task was cancelled",
    scenario = FOLDER .. "requestor-vanishing",
    stalls = true,
    apply = edits.wrapping(Poller, "give_up", function(original, poller, why)
      local ending = original(poller, why)
      coroutines.wait(function()
        return false
      end, not poller.ask("tasks/get", { taskId = poller.id }).result and 3600000 or 0)
      return ending
    end),
  },
  {
    name = "lists the tasks of its client",
    scenario = FOLDER .. "requestor",
    apply = listing_with(tostring),
  },
  {
    requirement = "legacy-tasks:list:server:opaque-cursor",
    name = "tidies the cursor of a client's tasks",
    scenario = FOLDER .. "requestor",
    apply = listing_with(function(cursor)
      return (cursor:gsub("+", " "))
    end),
  },
  {
    requirement = "legacy-tasks:cancel:by-request",
    name = "gives a task up with notifications/cancelled",
    scenario = FOLDER .. "requestor-restraint",
    apply = function()
      local asker
      wrap(ServerCall, "ask", function(original, call, method, params)
        local response = original(call, method, params)
        asker = asker or { call = call, id = response.id }
        return response
      end)
      wrap(Poller, "give_up", function()
        asker.call:notify("notifications/cancelled", { requestId = asker.id })
        return { error = { message = "given up" } }
      end)
    end,
  },
}

return shared.mutations(tasks.REVISION, OWN, either_role(FOLDER, FOLDER .. "requestor"))
