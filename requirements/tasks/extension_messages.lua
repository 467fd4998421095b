-- The tasks extension: what a server's handles and task states have to look like.
local of_server = require("requirements.lib.task_defaults").extension_server
local task_states = require("requirements.lib.task_states")
local tasks = require("harness.lua.mcp.tasks")

local get = values.get
local SEP = "sep-2663#"
local A_TASK = "a task, as the fixture slow_compute makes"

requirement "tasks:handle:only-when-declared"(of_server({
  needs = {},
  statements = { SEP .. "capability-negotiation/1" },
  summary = "A task handle answers only a request that itself declares the extension.",
  trigger = "a tool call that does not declare the extension",
  methods = { "tools/call" },
  on_result = function(check, response)
    local declared = response:capabilities("client")
    if declared and not tasks.has_extension(declared) then
      check:value(not tasks.handle(response), "no task", "a task, for the capabilities", declared)
    end
  end,
}))

requirement "tasks:handle:tagged-task"(of_server({
  statements = { SEP .. "polymorphic-results/1" },
  summary = 'A task handle has the resultType "task".',
  reading = "A result of tools/call that has a task's id and status, and no content, is taken for a handle.",
  trigger = A_TASK,
  methods = { "tools/call" },
  on_result = function(check, response)
    local result = values.object(response.result)
    local task = values.is_object(result.task) and result.task or result
    if task.taskId ~= nil and task.status ~= nil and not values.get(result.content, 1) then
      check:equal(result.resultType, "task", "resultType")
    end
  end,
}))

requirement "tasks:handle:nothing-else-tagged"(of_server({
  needs = {},
  statements = { SEP .. "polymorphic-results/2" },
  summary = 'Only a handle, with its taskId and in answer to tools/call, has the resultType "task".',
  reading = "The answer to tasks/get is left to tasks:poll:tagged-complete.",
  on_result = function(check, response)
    local method = task_states.answered(response)
    if tasks.handle(response) then
      check:value(
        response.result.taskId ~= nil,
        "the task's members at the top",
        "the result",
        response.result
      )
    elseif method and method ~= "tasks/get" then
      check:that(get(response.result, "resultType") ~= "task", "no task for this method", "a task")
    end
  end,
}))

requirement "tasks:handle:ends-input-rounds"(of_server({
  level = "SHOULD",
  statements = { SEP .. "task-creation/3", SEP .. "composition-with-multi-round-trip-requests/1" },
  summary = "Rounds of input are over before a task is made: no result has both a taskId and a round's state.",
  trigger = "a call that asks for input and then becomes a task, as the fixture test_tool_with_task does",
  methods = { "tools/call" },
  on_result = function(check, response)
    local result = values.object(response.result)
    if tasks.handle(response) then
      local is_asking = result.inputRequests ~= nil and result.status ~= "input_required"
      check
        :equal(result.requestState, nil, "requestState")
        :value(not is_asking, "none, unless the task itself waits", "inputRequests", result.inputRequests)
    elseif result.resultType == "input_required" and result.taskId ~= nil then
      check:equal(result.taskId, nil, "taskId")
    end
  end,
}))

requirement "tasks:state:members"(of_server({
  page = SEP .. "tasks",
  summary = "A task has its id, status and two timestamps, ttlMs in whole milliseconds or null, and any "
    .. "pollIntervalMs likewise.",
  trigger = A_TASK,
  methods = task_states.METHODS,
  on_message = task_states.on_each(function(check, task, message)
    local ttl, interval, words = task.ttlMs, task.pollIntervalMs, task.statusMessage
    task_states
      .check_basics(check, task)
      :value(ttl == json.null or values.is_integer(ttl), "an integer or null", "ttlMs", ttl)
      :value(interval == nil or values.is_integer(interval), "an integer", "pollIntervalMs", interval)
      :value(words == nil or type(words) == "string", "a string", "statusMessage", words)
    if task_states.answered(message) == "tasks/get" then
      check:equal(task.taskId, message.request.params.taskId, "taskId")
    end
    task_states.check_created(check, task, message)
  end),
}))

requirement "tasks:state:no-leftovers"(of_server({
  level = "POLICY",
  profile = "tasks",
  page = SEP .. "backward-compatibility",
  summary = "A task has none of the members of earlier designs: ttl, pollInterval, requestState or the "
    .. "related-task tag.",
  trigger = A_TASK,
  methods = task_states.METHODS,
  on_message = task_states.on_each(function(check, task)
    for _, member in ipairs({ "ttl", "pollInterval", "requestState" }) do
      check:equal(task[member], nil, member)
    end
    check:equal(get(task, "result", "_meta", tasks.RELATED), nil, tasks.RELATED)
  end),
}))

local PAYLOAD = { input_required = "inputRequests", completed = "result", failed = "error" }

requirement "tasks:state:has-payload"(of_server({
  statements = {
    SEP .. "response/3",
    SEP .. "response/5",
    SEP .. "response/7",
    SEP .. "task-execution-errors/2",
  },
  summary = "A poll or notification has what goes with its status: the input requests, the result, or "
    .. "the JSON-RPC error.",
  trigger = A_TASK,
  methods = { "tasks/get", "notifications/tasks" },
  on_message = task_states.on_each(function(check, task)
    local member = PAYLOAD[task.status]
    if member then
      check:value(
        values.is_object(task[member]),
        "an object, as the task is " .. task.status,
        member,
        task[member]
      )
    end
    if member == "error" then
      local is_error = values.is_integer(get(task.error, "code"))
        and type(get(task.error, "message")) == "string"
      check:value(is_error, "a code and a message", "error", task.error)
    end
    for _, request in pairs(member == "inputRequests" and values.object(task.inputRequests) or {}) do
      local method = get(request, "method")
      check:value(
        protocol.INPUT_CAPABILITY[method],
        "an elicitation, sampling or roots request",
        "method",
        method
      )
    end
  end),
}))

requirement "tasks:state:failure-explained"(of_server({
  level = "SHOULD",
  statements = { SEP .. "task-execution-errors/1" },
  summary = "The poll of a failed task has a statusMessage.",
  trigger = "a task that fails, as the fixture protocol_error_job makes",
  methods = { "tasks/get" },
  on_result = task_states.explains_failure,
}))

requirement "tasks:state:stays-ended"(of_server({
  level = "POLICY",
  profile = "tasks",
  by_default = 3,
  page = SEP .. "task-status",
  summary = "A task that has ended keeps its status.",
  reading = "Any task may be marked failed once its time to live has passed.",
  trigger = A_TASK,
  methods = task_states.METHODS,
  on_message = task_states.stays_ended("failed"),
}))

requirement "tasks:poll:tagged-complete"(of_server({
  level = "SHOULD",
  statements = { SEP .. "response/8" },
  summary = 'The answer to tasks/get has the resultType "complete".',
  reading = 'The text makes this a MUST, but two of its own examples have "task", so it only warns.',
  trigger = A_TASK,
  methods = { "tasks/get" },
  on_result = function(check, response)
    check:equal(get(response.result, "resultType"), "complete", "resultType")
  end,
}))
