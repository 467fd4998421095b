-- The tasks of 2025-11-25: what a requestor may ask for.
local legacy = require("requirements.lib.task_defaults").legacy
local task_states = require("requirements.lib.task_states")
local tasks = require("harness.lua.mcp.tasks")

local PAGE = "basic/utilities/tasks#"

requirement "legacy-tasks:cancel:by-request"(legacy({
  statements = { "basic/utilities/cancellation#behavior-requirements/3" },
  summary = "A task is cancelled with tasks/cancel, not with notifications/cancelled.",
  reading = "The notification may name a poll, or a request whose handle has not yet been acted on.",
  trigger = "a task that the subject has asked for, and then cancels",
  methods = { "notifications/cancelled", "tasks/get", "tasks/result", "tasks/cancel" },
  on_peer_message = task_states.note_handle,
  on_message = task_states.cancels_by_request,
}))

requirement "legacy-tasks:augment:only-if-declared"(legacy({
  level = "SHOULD",
  statements = { PAGE .. "capability-negotiation/1", PAGE .. "capability-negotiation/2" },
  summary = "The task parameter is sent only with methods for which the other side has declared tasks.",
  trigger = "a request that the subject makes as a task",
  members = { "task" },
  on_request = function(check, request)
    local declared = request:capabilities(request.from == "client" and "server" or "client")
    if declared then
      check:value(
        tasks.takes(declared, request.method),
        "tasks.requests for " .. request.method,
        "tasks",
        declared.tasks
      )
    end
  end,
}))

requirement "legacy-tasks:tools:task-only-if-allowed"(legacy({
  role = "client",
  statements = { PAGE .. "tool-level-negotiation/1", PAGE .. "tool-level-negotiation/2" },
  summary = "A tool is called as a task only if the server declares that for tools/call, and the tool's "
    .. "taskSupport allows it.",
  trigger = "a tool call as a task",
  members = { "task" },
  on_request = function(check, request)
    local declared, tool = request:capabilities("server"), request:tool(request.params.name)
    if declared and request.method == "tools/call" then
      check:value(tasks.takes(declared, request.method), "tasks.requests.tools.call", "tasks", declared.tasks)
      check:that(
        not tool or tasks.support_of(tool) ~= "forbidden",
        "a plain call",
        "a task for a tool that allows none"
      )
    end
  end,
}))

requirement "legacy-tasks:tools:task-when-required"(legacy({
  role = "client",
  statements = { PAGE .. "tool-level-negotiation/4" },
  summary = 'A tool whose taskSupport is "required" is never called plainly.',
  trigger = "a call of a listed tool that requires a task",
  methods = { "tools/call" },
  on_request = function(check, request)
    local is_required = tasks.support_of(request:tool(request.params.name)) == "required"
    if is_required and tasks.takes(request:capabilities("server"), request.method) then
      check:value(request.params.task ~= nil, "an object", "task", nil)
    end
  end,
}))
