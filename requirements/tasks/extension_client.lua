-- The tasks extension: how a client has to act. Then the profile `tasks`, for both kinds of task.
local input_messages = require("requirements.lib.input_messages")
local of_client = require("requirements.lib.task_defaults").extension_client
local routing_headers = require("harness.lua.mcp.routing_headers")
local task_states = require("requirements.lib.task_states")
local tasks = require("harness.lua.mcp.tasks")

local SEP = "sep-2663#"
local UPDATE = { "tasks/update" }

requirement "tasks:handle:either-answer-handled"(of_client({
  statements = { SEP .. "capability-negotiation/2", SEP .. "backward-compatibility/8" },
  summary = "A client that declares the extension gets a tool's result whether it comes at once or through a task.",
}))

requirement "tasks:handle:misplaced-is-invalid"(of_client({
  statements = { SEP .. "capability-negotiation/3" },
  summary = "A task handle in answer to anything but tools/call is an error to the caller.",
}))

requirement "tasks:polling:respects-interval"(of_client({
  level = "SHOULD",
  statements = { SEP .. "task-polling/1" },
  provoked = true,
  summary = "Polls are no closer together than the latest pollIntervalMs.",
  reading = "The first poll may follow the handle at once, a poll may be a fifth early, and any slower pace passes.",
  methods = task_states.POLLING,
  subject_only = true,
  on_peer_message = task_states.note_poll,
  on_request = task_states.keeps_interval,
}))

requirement "tasks:polling:until-ended"(of_client({
  level = "SHOULD",
  statements = { SEP .. "task-polling/2" },
  summary = "A task is polled until it ends, or until the client cancels it.",
}))

requirement "tasks:polling:ids-persisted"(of_client({
  level = "SHOULD",
  statements = { SEP .. "task-polling/3" },
  summary = "Task ids are stored, so that polling can go on after a restart.",
  unobservable = "storage is the application's, and no message shows it",
}))

requirement "tasks:input:requests-noticed"(of_client({
  statements = { SEP .. "task-status/1" },
  summary = "The input requests of a waiting task are answered, or reach the application.",
}))

requirement "tasks:input:answered-by-update"(of_client({
  level = "SHOULD",
  statements = { SEP .. "task-update-requests/1", SEP .. "task-status/2" },
  provoked = true,
  summary = "The answers to a task's input requests go out in tasks/update, each under its key.",
  methods = UPDATE,
  subject_only = true,
  on_request = function(check, request)
    local asked, answers =
      values.get(request:task(), "asked") or {}, values.object(request.params.inputResponses)
    for _, key in
      ipairs(next(asked) and not request.channel.conversation.lacks_response and values.keys(answers) or {})
    do
      local method = values.get(asked[key], "method")
      check
        :value(method, "answers under the keys " .. values.show(values.keys(asked)), "one under", key)
        :value(
          not protocol.INPUT_CAPABILITY[method] or input_messages.is_answer_to(method, answers[key]),
          "an answer to " .. tostring(method),
          "the answer",
          answers[key]
        )
    end
  end,
}))

requirement "tasks:input:watched-after-update"(of_client({
  level = "SHOULD",
  statements = { SEP .. "task-update-requests/2" },
  summary = "After an update, the task is followed to its end.",
}))

requirement "tasks:input:same-trust"(of_client({
  needs = { "tasks-extension", "tasks-input" },
  statements = { SEP .. "task-update-requests/3", SEP .. "security-implications/3" },
  provoked = true,
  summary = "A task's input requests go to the ordinary handlers, and a kind that the client did not "
    .. "declare is not answered.",
  methods = UPDATE,
  subject_only = true,
  on_request = function(check, request)
    local declared, answers =
      input_messages.declared(check, request), values.object(request.params.inputResponses)
    for _, key in ipairs(declared and values.keys(answers) or {}) do
      local name = protocol.INPUT_CAPABILITY[values.get(request:task(), "asked", key, "method")]
      if name and values.get(answers[key], "content") then
        ---@cast declared -nil
        check:value(declared[name], name .. " declared, since it is answered", "capabilities", declared)
      end
    end
  end,
}))

requirement "tasks:input:presented-once"(of_client({
  level = "SHOULD",
  needs = { "tasks-extension", "tasks-input", "input-events" },
  statements = { SEP .. "task-update-requests/4" },
  summary = "An input request that several polls repeat reaches the application once.",
}))

requirement "tasks:input:answered-once"(of_client({
  level = "SHOULD",
  needs = { "tasks-extension", "tasks-input" },
  statements = { SEP .. "response-2/3" },
  provoked = true,
  summary = "A key that lingers after its update was acknowledged is not answered again.",
  methods = UPDATE,
  subject_only = true,
  on_request = function(check, request)
    local task = request:task()
    local updates = task and check.state[task] or {}
    for _, key in ipairs(task and values.keys(values.object(request.params.inputResponses)) or {}) do
      local is_acknowledged = values.get(updates[key], "response", "result")
      check:cite(updates[key]):value(not is_acknowledged, "one answer for each key", "a second for", key)
      check.state[task], updates[key] = updates, request
    end
  end,
}))

requirement "tasks:cancel:by-request"(of_client({
  statements = { SEP .. "task-cancellation/1" },
  summary = "A task is not cancelled with notifications/cancelled.",
  reading = "The notification may name a poll, or a call whose handle has not yet been acted on.",
  trigger = "a task that the application cancels",
  methods = { "notifications/cancelled", "tasks/get", "tasks/update", "tasks/cancel" },
  on_peer_message = task_states.note_handle,
  on_message = task_states.cancels_by_request,
}))

requirement "tasks:routing:name-is-task-id"(of_client({
  transport = "http",
  statements = { SEP .. "streamable-http-routing-headers/1" },
  summary = "The Mcp-Name header of a task method is its taskId.",
  trigger = "a task",
  methods = { "tasks/get", "tasks/update", "tasks/cancel" },
  on_request = function(check, request)
    if type(request.params.taskId) == "string" then
      check:equal(routing_headers.decode(request.headers["mcp-name"]), request.params.taskId, "Mcp-Name")
    end
  end,
}))

---@param fields table
---@return RequirementDeclaration
local function policy(fields)
  return of_client(
    values.merge({ level = "POLICY", profile = "tasks", since = tasks.REVISION, needs = {} }, fields)
  )
end

requirement "tasks:handle:declared-throughout"(policy({
  added = 3,
  by_default = 3,
  since = "2026-07-28",
  needs = { "tasks-extension" },
  page = SEP .. "error-handling",
  summary = "Each request about a task declares the extension, as the call that made the task did.",
  harm = "outage",
  matters = "A server has to refuse such a request, so the task cannot be followed, answered or cancelled.",
  mend = "Send the same client capabilities with tasks/get, tasks/update and tasks/cancel as with tools/call.",
  trigger = "a request about a task",
  methods = { "tasks/get", "tasks/update", "tasks/cancel" },
  subject_only = true,
  on_request = function(check, request)
    local declared = request:capabilities("client")
    if declared and request:task() then
      check:value(
        tasks.has_extension(declared),
        tasks.EXTENSION,
        "the extensions are",
        values.get(declared, "extensions")
      )
    end
  end,
}))

requirement "tasks:limits:polls-bounded"(policy({
  page = SEP .. "task-polling",
  settings = { task_polls = 300 },
  summary = "A client gives up on a task that never ends, after no more than task_polls polls.",
  reading = "Any bound will do: a count, the task's time to live, or the timeout of the call.",
}))

requirement "tasks:limits:inputs-bounded"(policy({
  since = "2026-07-28",
  needs = { "tasks-extension", "tasks-input" },
  page = SEP .. "task-update-requests",
  settings = { task_inputs = 50 },
  summary = "A client gives up on a task that keeps asking, after no more than task_inputs answers.",
}))

requirement "tasks:limits:cancel-reaches-task"(policy({
  needs = { "cancel" },
  page = SEP .. "task-cancellation",
  summary = "When the application cancels a call that has become a task, the client sends tasks/cancel.",
}))

requirement "tasks:cancel:spares-other-tasks"(policy({
  added = 3,
  by_default = 3,
  needs = { "cancel" },
  page = SEP .. "task-cancellation",
  summary = "When the application cancels a call, the task of another call is not cancelled.",
  harm = "outage",
  matters = "A user who stops one call loses the work of another.",
  mend = "Keep each task's id with the call that made it, and not on the connection.",
}))

requirement "tasks:limits:bad-ending-reported"(policy({
  by_default = 3,
  page = SEP .. "error-handling",
  summary = "A task that fails, is cancelled or vanishes is an error to the caller, and is not polled for ever.",
  reading = "The error of a failed task may be wrapped, as long as its message and its code can be found.",
}))
