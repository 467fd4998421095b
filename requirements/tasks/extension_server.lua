-- The tasks extension: how a server has to act.
local crypto = require("native.crypto")
local of_server = require("requirements.lib.task_defaults").extension_server
local refusals = require("requirements.lib.refusals")
local task_states = require("requirements.lib.task_states")
local tasks = require("harness.lua.mcp.tasks")

local SEP = "sep-2663#"
-- How long after its handle a first poll is taken to be, in a recording without times.
local UNTIMED_AGE_MS = 30000

requirement "tasks:creation:durable"(of_server({
  statements = {
    SEP .. "task-creation/1",
    SEP .. "task-creation/2",
    SEP .. "task-creation-consistency/1",
    SEP .. "task-creation-consistency/2",
  },
  provoked = true,
  summary = "A poll that is sent the moment a handle arrives finds the task.",
  methods = { "tasks/get" },
  subject_only = true,
  on_response = function(check, response)
    local task = refusals.is_sound(response.request) and response:task()
    if not task or check.state[task] then
      return
    end
    check.state[task] = true
    local ttl, age = task.handle.body.ttlMs, response.ms and response.ms - task.handle.ms
    local may_be_gone = task.is_cancelled or type(ttl) == "number" and ttl < (age or UNTIMED_AGE_MS) * 2
    if
      not may_be_gone and (response.result or values.get(response.error, "code") == protocol.INVALID_PARAMS)
    then
      check:cite(task.handle):that(response.result, "the first poll finds the task", response:summary())
    end
  end,
}))

requirement "tasks:creation:needs-extension-32021"(of_server({
  statements = { SEP .. "capability-negotiation/4" },
  summary = "A tool that runs only as a task answers a request without the extension with -32021, which "
    .. "names the extension.",
  reading = "A server that can finish the call without a task may do so.",
}))

requirement "tasks:poll:true-status"(of_server({
  statements = { SEP .. "response/1", SEP .. "response/2", SEP .. "response/6" },
  summary = "A task polls as working while it runs, and as cancelled once a cancellation has stopped it.",
  reading = "A cancellation need never take effect, so the task may also go on working.",
}))

requirement "tasks:outcome:result-kept"(of_server({
  statements = { SEP .. "task-execution-errors/6" },
  provoked = true,
  summary = "A completed task holds the result of its tool.",
  reading = "A fixture may word its result differently as a task, so all but its texts is compared.",
  methods = { "tasks/get" },
  subject_only = true,
  on_result = function(check, response)
    local task = response.body.status == "completed" and response:task()
    if task then
      -- Results may be large, and there may be thousands of tasks.
      local digest = crypto.sha256(json.encode(task_states.without_meta(response.body.result)))
      if check.state[task] then
        check:cite(task.ending):that(digest == check.state[task], "the same result in each poll", "another")
      end
      check.state[task] = digest
    end
  end,
}))

requirement "tasks:outcome:error-kept"(of_server({
  statements = { SEP .. "task-execution-errors/5" },
  summary = "A call that ends in a JSON-RPC error makes its task failed, with that error.",
}))

requirement "tasks:outcome:tool-error-completes"(of_server({
  statements = { SEP .. "task-status/3", SEP .. "task-execution-errors/3", SEP .. "task-execution-errors/4" },
  summary = "A tool result with isError makes its task completed, not failed.",
}))

requirement "tasks:input:all-outstanding"(of_server({
  statements = { SEP .. "response/4" },
  provoked = true,
  summary = "Each poll of a waiting task has all the input requests that are still unanswered.",
  reading = "An answered request may linger, and a server may refuse an update that answers only some.",
  methods = { "tasks/get" },
  subject_only = true,
  on_result = function(check, response)
    local task = response.body.status == "input_required" and response.body.inputRequests and response:task()
    if task and not next(task.asked) then
      check:value(false, "what the task waits for", "inputRequests", response.body.inputRequests)
    end
  end,
}))

requirement "tasks:input:update-resumes"(of_server({
  page = SEP .. "task-update-requests",
  summary = "A task that has had all its answers through tasks/update goes on to complete.",
  reading = "After a form is declined it may end in any way, or ask under a new key.",
}))

requirement "tasks:input:stray-answers-ignored"(of_server({
  level = "SHOULD",
  statements = { SEP .. "response-2/4" },
  summary = "An answer under a key that was never issued, or was already answered, is acknowledged and "
    .. "changes nothing.",
  reading = "A cancelled task has no key outstanding. An answer to it may be refused, but does not revive it.",
}))

requirement "tasks:notifications:match-polls"(of_server({
  page = SEP .. "task-status-notifications",
  provoked = true,
  summary = "The notification that a task has ended says the same as a poll does.",
  methods = { "tasks/get", "notifications/tasks" },
  subject_only = true,
  on_message = task_states.on_each(function(check, state, message)
    local task = tasks.TERMINAL[state.status] and message:task()
    if not task then
      return
    end
    local endings = check.state[task] or {}
    check.state[task], endings[message.kind] = endings, message
    local told, polled = endings.notification, endings.result
    if told and polled and told.body.status == polled.body.status then
      check
        :cite(told, polled)
        :equal(told.body.createdAt, polled.body.createdAt, "createdAt")
        :equal(told.body.error, polled.body.error, "the error")
        :equal(
          task_states.without_meta(told.body.result),
          task_states.without_meta(polled.body.result),
          "the result"
        )
    end
  end),
}))

---A request without a taskId has no Mcp-Name either, and the text sets no order among its faults.
local refuses_unknown = refusals.on({ "unknown-task" }, function(check, outcome)
  if outcome.request:task_id() or values.get(outcome.error, "code") ~= protocol.HEADER_MISMATCH then
    check:refused(outcome, protocol.INVALID_PARAMS)
  end
end)

requirement "tasks:errors:unknown-poll-32602"(of_server({
  statements = { SEP .. "protocol-errors/1", SEP .. "protocol-errors/2" },
  provoked = true,
  summary = "A poll whose taskId is unknown, missing or not a string gets -32602.",
  methods = { "tasks/get" },
  on_flawed = refuses_unknown,
}))

requirement "tasks:errors:unknown-task-32602"(of_server({
  level = "SHOULD",
  statements = {
    SEP .. "protocol-errors/3",
    SEP .. "response-2/2",
    SEP .. "response-3/2",
    SEP .. "ack-only-cancellation/1",
  },
  provoked = true,
  summary = "An update or a cancellation of an unknown task gets -32602.",
  methods = { "tasks/update", "tasks/cancel" },
  on_flawed = refuses_unknown,
}))

requirement "tasks:errors:undeclared-32021"(of_server({
  statements = { SEP .. "protocol-errors/5", SEP .. "backward-compatibility/2" },
  provoked = true,
  summary = "A task method gets -32021 unless its own request declares the extension. The capability of "
    .. "2025-11-25 does not count.",
  reading = "Where no real task can be had, the error for an unknown one shows nothing.",
  on_flawed = refusals.with({ "undeclared-extension" }, { protocol.MISSING_CAPABILITY }),
}))

requirement "tasks:errors:undeclared-listen-32021"(of_server({
  statements = { SEP .. "protocol-errors/4", SEP .. "task-status-notifications/1" },
  summary = "A subscription to tasks gets -32021 unless it declares the extension.",
  reading = "This is tried only on a server that agrees to the same subscription when it is declared.",
}))

requirement "tasks:routing:mismatch-32020"(of_server({
  transport = "http",
  page = SEP .. "streamable-http-routing-headers",
  provoked = true,
  summary = "A task method whose Mcp-Name differs from its taskId gets status 400 and -32020.",
  reading = "The transport's rule on headers that contradict the body covers the header that the extension adds. "
    .. "A missing one is not tried.",
  on_flawed = refusals.with({ "task-header" }, { protocol.HEADER_MISMATCH }, 400),
}))

requirement "tasks:removed:methods-32601"(of_server({
  statements = { SEP .. "backward-compatibility/4" },
  provoked = true,
  summary = "The methods tasks/result and tasks/list of 2025-11-25 get -32601.",
  methods = { "tasks/result", "tasks/list" },
  on_flawed = refusals.on({ "removed-method" }, function(check, outcome)
    if tasks.has_extension(outcome.request:capabilities("server")) then
      check:refused(outcome, protocol.METHOD_NOT_FOUND)
    end
  end),
}))

requirement "tasks:removed:task-parameter-ignored"(of_server({
  statements = { SEP .. "backward-compatibility/5" },
  summary = "The task parameter of 2025-11-25 causes neither an error nor a task.",
}))

requirement "tasks:eras:extension-is-modern"(of_server({
  since = tasks.REVISION,
  through = tasks.REVISION,
  needs = { "dual-era" },
  statements = { SEP .. "backward-compatibility/1" },
  summary = "A client that declares the extension at 2025-11-25 gets no task for it.",
}))

requirement "tasks:eras:legacy-tasks-served"(of_server({
  level = "SHOULD",
  transport = "http",
  needs = { "dual-era", "extensions." .. tasks.EXTENSION },
  statements = { SEP .. "backward-compatibility/3" },
  summary = "A server with both kinds of task still lets a client with only the older capability poll "
    .. "and cancel its tasks.",
  reading = "It is enough that this works in the session that made the task, or in requests of the later revision.",
}))

requirement "tasks:security:unguessable-ids"(of_server({
  statements = { SEP .. "security-implications/1" },
  summary = "Task ids cannot be guessed from others.",
  partial = "Whether the generator is a secure one: a scrambled counter passes.",
  reading = "Eight ids have to differ in characters that can hold 64 bits.",
}))

requirement "tasks:security:bound-to-caller"(of_server({
  transport = "http",
  statements = { SEP .. "security-implications/2" },
  summary = "A task that was made with credentials cannot be polled, watched, updated or cancelled with other "
    .. "ones, or with none.",
  reading = "With --issuer the other credentials are a token for another subject. With --header only a caller "
    .. "without any is tried.",
}))

requirement "tasks:errors:informative"(of_server({
  level = "SHOULD",
  statements = { SEP .. "protocol-errors/6" },
  summary = "The errors of task methods describe their cause.",
  unobservable = "whether words are helpful is for a person to say",
}))

requirement "tasks:design:room-to-grow"(of_server({
  level = "SHOULD",
  role = "both",
  needs = {},
  statements = { SEP .. "supported-methods/1", SEP .. "motivation/1" },
  summary = "An implementation leaves room for tasks on further methods, and needs no listing before it uses them.",
  unobservable = "one sentence is about the design of the code, and the other recounts the design that was replaced",
}))
