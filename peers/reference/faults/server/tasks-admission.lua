-- Servers that let the wrong requests at the extension's tasks, or refuse them wrongly.
local Store = require("peers.tasks.store")
local edits = require("peers.reference.faults.edits")
local hosting = require("peers.tasks.hosting")
local protocol = require("harness.lua.mcp.protocol")
local shared = require("peers.reference.faults.tasks")
local tasks = require("harness.lua.mcp.tasks")

local FOLDER = "server/tasks/"

local function acknowledging(call)
  call:result({})
  return true
end

local function enabling(is_enough)
  return edits.wrapping(hosting, "is_enabled", function(original, call)
    return original(call) or is_enough(call.message:capabilities("client"), call)
  end)
end

local function remembering_declarations()
  local was_declared = false
  return enabling(function(_, call)
    was_declared = was_declared or Store.of(call.server.state).tasks[1] ~= nil
    return was_declared
  end)
end

return shared.mutations(protocol.MODERN, {
  {
    requirement = "tasks:handle:only-when-declared",
    name = "remembers an earlier declaration",
    scenario = FOLDER .. "negotiation",
    apply = remembering_declarations(),
  },
  {
    requirement = "tasks:handle:only-when-declared",
    name = "takes any extension for this one",
    scenario = FOLDER .. "negotiation",
    apply = enabling(function(declared)
      return declared.extensions
    end),
  },
  {
    requirement = "tasks:creation:needs-extension-32021",
    name = "refuses with -32602",
    scenario = FOLDER .. "required",
    apply = edits.server_errors(protocol.MISSING_CAPABILITY, function(failure)
      failure.code = protocol.INVALID_PARAMS
    end),
  },
  {
    requirement = "tasks:creation:needs-extension-32021",
    name = "names the capability of 2025-11-25",
    scenario = FOLDER .. "required",
    apply = edits.server_errors(protocol.MISSING_CAPABILITY, function(failure)
      failure.data.requiredCapabilities = { tasks = {} }
    end),
  },
  {
    requirement = "tasks:discover:no-legacy-capability",
    name = "advertises both kinds",
    scenario = FOLDER .. "negotiation",
    apply = edits.server_results("server/discover", function(result)
      result.capabilities.tasks = tasks.SERVER_OFFER
    end),
  },
  {
    requirement = "tasks:discover:declares-extension",
    name = "advertises only the older kind",
    scenario = "server/lifecycle/discover",
    apply = edits.server_results("server/discover", function(result)
      result.capabilities.tasks, result.capabilities.extensions = tasks.SERVER_OFFER, nil
    end),
  },
  {
    requirement = "tasks:errors:unknown-poll-32602",
    name = "gives -32603 for an unknown task",
    scenario = FOLDER .. "unknown",
    apply = edits.server_errors(protocol.INVALID_PARAMS, function(failure)
      failure.code = protocol.INTERNAL_ERROR
    end),
  },
  {
    requirement = "tasks:errors:unknown-poll-32602",
    name = "matches the start of an id",
    scenario = FOLDER .. "unknown",
    apply = edits.wrapping(Store, "find", function(original, store, id, owner)
      return original(store, type(id) == "string" and id:sub(1, 32), owner)
    end),
  },
  {
    requirement = "tasks:errors:unknown-task-32602",
    name = "acknowledges any update",
    scenario = FOLDER .. "unknown",
    apply = shared.taking("tasks/update", acknowledging),
  },
  {
    requirement = "tasks:errors:unknown-task-32602",
    name = "acknowledges any cancellation",
    scenario = FOLDER .. "unknown",
    apply = shared.taking("tasks/cancel", acknowledging),
  },
  {
    requirement = "tasks:errors:undeclared-32021",
    name = "serves a poll that declares nothing",
    scenario = FOLDER .. "negotiation",
    apply = enabling(function(_, call)
      return call.method == "tasks/get"
    end),
  },
  {
    requirement = "tasks:errors:undeclared-32021",
    name = "accepts the capability of 2025-11-25",
    scenario = FOLDER .. "negotiation",
    apply = enabling(function(declared)
      return declared.tasks
    end),
  },
  {
    requirement = "tasks:errors:undeclared-listen-32021",
    name = "lets anyone listen for tasks",
    scenario = FOLDER .. "undeclared-listen",
    apply = enabling(function(_, call)
      return call.method == "subscriptions/listen"
    end),
  },
  {
    name = "has no task notifications, and leaves taskIds out of any acknowledgment",
    scenario = FOLDER .. "undeclared-listen",
    apply = shared.taking("subscriptions/listen", function(call)
      call.params.notifications.taskIds = nil
    end),
  },
  {
    requirement = "tasks:routing:mismatch-32020",
    name = "does not read the Mcp-Name of a cancellation",
    scenario = FOLDER .. "routing",
    transport = "http",
    apply = shared.taking("tasks/cancel", function(call)
      call.headers["mcp-name"] = call.params.taskId
    end),
  },
  {
    requirement = "tasks:removed:methods-32601",
    name = "still serves tasks/result",
    scenario = FOLDER .. "removed",
    apply = shared.taking("tasks/result", acknowledging),
  },
  {
    requirement = "tasks:removed:methods-32601",
    name = "still serves tasks/list",
    scenario = FOLDER .. "removed",
    apply = shared.taking("tasks/list", acknowledging),
  },
  {
    requirement = "tasks:removed:task-parameter-ignored",
    name = "takes the task parameter as consent",
    scenario = FOLDER .. "removed",
    apply = enabling(function(_, call)
      return call.params.task
    end),
  },
  {
    requirement = "tasks:removed:task-parameter-ignored",
    name = "refuses the task parameter",
    scenario = FOLDER .. "removed",
    apply = shared.taking("tools/call", function(call)
      return call.params.task and shared.refusing(protocol.INVALID_PARAMS)(call)
    end),
  },
  {
    requirement = "tasks:eras:extension-is-modern",
    name = "honours the extension at 2025-11-25",
    scenario = FOLDER .. "in-legacy-session",
    revision = tasks.REVISION,
    apply = edits.wrapping(hosting, "wants_task", function(_, call)
      return tasks.has_extension(call.message:capabilities("client"))
    end),
  },
  {
    requirement = "tasks:eras:legacy-tasks-served",
    name = "wants the extension for any poll",
    scenario = FOLDER .. "legacy-task",
    transport = "http",
    apply = shared.taking("tasks/get", function(call)
      hosting.demand_extension(call)
      return true
    end),
  },
  {
    requirement = "tasks:security:unguessable-ids",
    name = "numbers its tasks",
    scenario = FOLDER .. "ids",
    apply = shared.numbering,
  },
  {
    requirement = "tasks:security:unguessable-ids",
    name = "has ids of 32 random bits",
    scenario = FOLDER .. "ids",
    apply = shared.ids(function()
      return ("task-%08x"):format(math.random(0) >> 32)
    end),
  },
  {
    requirement = "tasks:security:bound-to-caller",
    name = "shows any task to anyone",
    scenario = FOLDER .. "other-caller",
    transport = "http",
    apply = edits.wrapping(hosting, "owner_of", function() end),
  },
  {
    requirement = "tasks:security:bound-to-caller",
    name = "shows any task to anyone with a valid token",
    scenario = FOLDER .. "other-caller",
    transport = "http",
    protected = true,
    apply = edits.wrapping(hosting, "owner_of", function() end),
  },
  {
    requirement = "tasks:security:bound-to-caller",
    name = "lets anyone cancel",
    scenario = FOLDER .. "other-caller",
    transport = "http",
    apply = shared.taking("tasks/cancel", function(call)
      call.headers.authorization = "Bearer test-owner"
    end),
  },
})
