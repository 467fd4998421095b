-- The tasks of 2025-11-25: how a receiver and a requestor have to act.
local legacy = require("requirements.lib.task_defaults").legacy
local refusals = require("requirements.lib.refusals")
local task_states = require("requirements.lib.task_states")
local tasks = require("harness.lua.mcp.tasks")

local PAGE = "basic/utilities/tasks#"
local ISOLATION = PAGE .. "task-isolation-and-access-control/"

requirement "legacy-tasks:capability:parameter-ignored"(legacy({
  statements = { PAGE .. "task-support-and-handling/1" },
  summary = "A receiver of tasks ignores the task parameter of a method for which it declared none.",
  reading = "The section binds only parties that receive tasks. For the others it is a POLICY.",
}))

requirement "legacy-tasks:capability:none-declared"(legacy({
  level = "POLICY",
  profile = "robustness",
  needs = {},
  page = PAGE .. "task-support-and-handling",
  summary = "A party that receives no tasks at all ignores the task parameter too.",
}))

requirement "legacy-tasks:creation:prompt"(legacy({
  level = "SHOULD",
  statements = { PAGE .. "result-retrieval/2" },
  summary = "The handle of a long task comes while the work is still going on.",
}))

requirement "legacy-tasks:result:served-when-ended"(legacy({
  statements = { PAGE .. "result-retrieval/3" },
  summary = "Once a task has ended, by cancellation too, tasks/result is answered, also if it was already waiting.",
  reading = "For a cancelled task, any result or error will do.",
}))

requirement "legacy-tasks:result:waits-for-end"(legacy({
  statements = { PAGE .. "result-retrieval/4" },
  provoked = true,
  summary = "While a task is under way, tasks/result is not answered.",
  methods = { "tasks/result", "tasks/get" },
  subject_only = true,
  on_result = function(check, response)
    local task = response:task()
    local fetched = check.state[task]
    if task and response.request.method == "tasks/result" then
      check.state[task] = fetched or response:outline()
    elseif fetched and task_states.surely_follows(response, fetched) then
      local status = response.body.status
      check
        :cite(fetched)
        :value(tasks.TERMINAL[status], "an ended task, since its result was given", "status", status)
    end
  end,
}))

requirement "legacy-tasks:result:wait-is-separate"(legacy({
  added = 3,
  level = "POLICY",
  profile = "tasks",
  by_default = 3,
  role = "server",
  page = PAGE .. "result-retrieval",
  summary = "A task goes on when a tasks/result that waits for it is cancelled.",
  harm = "outage",
  matters = "A client whose wait runs out loses the work that it meant to come back for.",
  mend = "Let the cancellation of tasks/result end only the wait. Only tasks/cancel stops the task.",
}))

requirement "legacy-tasks:result:same-as-plain"(legacy({
  statements = { PAGE .. "result-retrieval/5", PAGE .. "task-execution-errors/3" },
  summary = "The result of tasks/result is the one that the request would have had without a task, even "
    .. "if it has isError.",
  reading = "_meta is left out of the comparison.",
}))

requirement "legacy-tasks:result:same-error"(legacy({
  statements = { PAGE .. "task-execution-errors/2" },
  summary = "If the work ends in a JSON-RPC error, tasks/result is answered with that error.",
}))

requirement "legacy-tasks:state:errors-fail"(legacy({
  level = "SHOULD",
  page = PAGE .. "task-execution-errors",
  provoked = true,
  summary = "A task whose work ends in a JSON-RPC error, or in a tool result with isError, has the status failed.",
  methods = { "tasks/result", "tasks/get", "notifications/tasks/status" },
  subject_only = true,
  on_message = function(check, message)
    local task = message.kind ~= "request" and message:task()
    if not task then
      return
    end
    -- These codes may be about tasks/result itself, as when the task has expired.
    local code = values.get(message.error, "code")
    local has_failed = message.body.isError == true
      or code
        and code ~= protocol.INVALID_PARAMS
        and code ~= protocol.INTERNAL_ERROR
        and (message.channel.server.status or 200) == 200
    if has_failed and values.get(message.request, "method") == "tasks/result" then
      check.state[task] = message:outline()
    end
    local status = values.get(task.ending, "body", "status")
    if check.state[task] and status and status ~= "cancelled" then
      check:cite(check.state[task], task.ending):equal(status, "failed", "status")
    end
  end,
}))

requirement "legacy-tasks:related:parameter-wins"(legacy({
  statements = {
    PAGE .. "associating-task-related-messages/3",
    PAGE .. "associating-task-related-messages/5",
  },
  provoked = true,
  summary = "A task method acts on the task in its taskId, even if a related-task tag names another.",
  methods = { "tasks/get", "tasks/cancel" },
  subject_only = true,
  on_result = function(check, response)
    local id = response:task_id()
    if id and (tasks.tag_of(response.request) or response.body.taskId ~= id) then
      check:equal(response.body.taskId, id, "taskId")
    end
  end,
}))

requirement "legacy-tasks:list:complete"(legacy({
  statements = { PAGE .. "task-listing/2", PAGE .. "task-listing/4" },
  summary = "Following nextCursor through tasks/list finds every task that can be polled.",
}))

requirement "legacy-tasks:cancel:takes-effect"(legacy({
  statements = { PAGE .. "task-cancellation/3" },
  provoked = true,
  summary = "By the time a cancellation is answered, the task has the status cancelled.",
  reading = "The task may be deleted at once.",
  methods = { "tasks/cancel" },
  subject_only = true,
  on_result = function(check, response)
    -- The cancellation of a task that had ended is for legacy-tasks:cancel:ended-32602.
    if not values.get(response.request.flaws, 1) then
      check:equal(response.body.status, "cancelled", "the status in the answer")
    end
  end,
}))

requirement "legacy-tasks:cancel:ended-32602"(legacy({
  statements = { PAGE .. "task-cancellation/1" },
  provoked = true,
  summary = "The cancellation of a task that has ended gets -32602.",
  on_flawed = refusals.with({ "ended-task" }, { protocol.INVALID_PARAMS }),
}))

requirement "legacy-tasks:errors:unknown-32602"(legacy({
  statements = { PAGE .. "protocol-errors/1" },
  provoked = true,
  summary = "An unknown or invalid taskId, and an unknown cursor of tasks/list, get -32602.",
  on_flawed = refusals.with({ "unknown-task" }, { protocol.INVALID_PARAMS }),
}))

requirement "legacy-tasks:progress:same-token"(legacy({
  statements = {
    "basic/utilities/progress#behavior-requirements/2",
    "basic/utilities/progress#behavior-requirements/3",
  },
  summary = "A task reports its progress under the token of the request that made it.",
  trigger = "a task that reports progress",
}))

requirement "legacy-tasks:security:unguessable-ids"(legacy({
  statements = { ISOLATION .. 3 },
  summary = "Task ids cannot be guessed from others, unless tasks are bound to whoever made them.",
  partial = "Whether the generator is a secure one: a scrambled counter passes.",
  reading = "Eight ids have to differ in characters that can hold 64 bits. A task that only its HTTP "
    .. "session can see counts as bound, and a run that sends headers of its own is not judged on it.",
}))

requirement "legacy-tasks:security:bound-to-caller"(legacy({
  role = "server",
  transport = "http",
  statements = { ISOLATION .. 1, ISOLATION .. 5, ISOLATION .. 6 },
  summary = "A task that was made with credentials cannot be polled, read, cancelled or listed with "
    .. "other ones, or with none.",
  reading = "It takes a second caller whom the server lets in. With --issuer that is a token for another subject.",
}))

requirement "legacy-tasks:security:no-public-list"(legacy({
  level = "SHOULD",
  role = "server",
  transport = "http",
  statements = { ISOLATION .. 4 },
  summary = "A server that cannot tell its clients apart does not offer tasks/list.",
  reading = "It is enough that one client without credentials does not find another's task in the listing.",
}))

requirement "legacy-tasks:tools:refuses-task"(legacy({
  level = "SHOULD",
  role = "server",
  statements = { PAGE .. "tool-level-negotiation/3" },
  provoked = true,
  summary = "A task is refused with -32601 for a tool that does not allow one.",
  on_flawed = refusals.with({ "forbidden-task" }, { protocol.METHOD_NOT_FOUND }),
}))

requirement "legacy-tasks:tools:refuses-plain"(legacy({
  role = "server",
  statements = { PAGE .. "tool-level-negotiation/5" },
  provoked = true,
  summary = "A plain call of a tool that requires a task is refused with -32601.",
  reading = "The page's list of errors has -32600 for this, so that will do as well.",
  on_flawed = refusals.with({ "required-task" }, { protocol.METHOD_NOT_FOUND, protocol.INVALID_REQUEST }),
}))

requirement "legacy-tasks:input:status-shows-it"(legacy({
  level = "SHOULD",
  role = "server",
  statements = { PAGE .. "input-required-status/4", PAGE .. "input-required-status/7" },
  summary = "A task has the status input_required while it waits for an answer, and leaves it once it has that.",
}))

requirement "legacy-tasks:input:request-tagged"(legacy({
  role = "server",
  statements = { PAGE .. "input-required-status/5", PAGE .. "associating-task-related-messages/2" },
  provoked = true,
  summary = "A request that a task depends on is tagged with that task.",
  methods = values.keys(protocol.INPUT_CAPABILITY),
  subject_only = true,
  on_request = function(check, request)
    local cause = request.cause
    if cause and cause.method == "tasks/result" and cause:task_id() then
      check:cite(cause):equal(tasks.tag_of(request), cause:task_id(), "the related task")
    end
  end,
}))

requirement "legacy-tasks:polling:respects-interval"(legacy({
  level = "SHOULD",
  statements = { PAGE .. "getting-tasks/2", PAGE .. "ttl-and-resource-management/4" },
  provoked = true,
  summary = "Polls are no closer together than the latest pollInterval.",
  reading = "The first poll may follow the handle at once, a poll may be a fifth early, and any slower pace passes.",
  methods = task_states.POLLING,
  subject_only = true,
  on_peer_message = task_states.note_poll,
  on_request = task_states.keeps_interval,
}))

requirement "legacy-tasks:polling:until-ended"(legacy({
  level = "SHOULD",
  statements = { PAGE .. "getting-tasks/3", PAGE .. "getting-tasks/4", PAGE .. "task-status-notification/2" },
  summary = "A task is polled until it ends, unless it is waited for with tasks/result, or cancelled.",
}))

requirement "legacy-tasks:polling:needs-no-notification"(legacy({
  statements = { PAGE .. "task-status-notification/1", PAGE .. "task-notifications/1" },
  summary = "A requestor gets the outcome of a task although no status notification is sent.",
}))

requirement "legacy-tasks:input:fetched-with-result"(legacy({
  level = "SHOULD",
  role = "client",
  needs = { "tasks", "tasks-input" },
  statements = { PAGE .. "input-required-status/6" },
  summary = "A client that finds a task waiting for input calls tasks/result.",
}))

requirement "legacy-tasks:input:server:fetched-with-result"(legacy({
  added = 3,
  level = "SHOULD",
  role = "server",
  statements = { PAGE .. "input-required-status/6" },
  summary = "A server that finds a client's task waiting for input calls tasks/result.",
}))

requirement "legacy-tasks:input:client:shows-and-tags"(legacy({
  added = 3,
  role = "client",
  statements = {
    PAGE .. "input-required-status/4",
    PAGE .. "input-required-status/5",
    PAGE .. "input-required-status/7",
  },
  summary = "A client's task that needs input has the status input_required, and tags its request.",
  unobservable = "a client runs only sampling and elicitation as tasks, and neither takes input from the server",
}))

requirement "legacy-tasks:input:on-any-stream"(legacy({
  level = "SHOULD",
  role = "client",
  transport = "http",
  statements = { PAGE .. "input-required-status/1" },
  summary = "A task's request is answered whether it comes with a poll, with tasks/result or on the GET stream.",
}))

local OPAQUE_CURSOR = {
  statements = { PAGE .. "task-listing/3" },
  summary = "A cursor of tasks/list is sent back exactly as it came.",
  methods = { "tasks/list" },
  subject_only = true,
  on_peer_message = function(check, message)
    if task_states.answered(message) == "tasks/list" and type(message.body.nextCursor) == "string" then
      task_states.memory(check, message)[message.body.nextCursor] = true
    end
  end,
  on_request = function(check, request)
    local cursor, given = request.params.cursor, task_states.memory(check, request)
    if type(cursor) == "string" and next(given) and not request.channel.conversation.lacks_response then
      check:value(given[cursor], "a cursor that was given", "cursor", cursor)
    end
  end,
}

requirement "legacy-tasks:list:opaque-cursor"(
  legacy(values.merge(OPAQUE_CURSOR, { role = "client", provoked = true }))
)

requirement "legacy-tasks:list:server:opaque-cursor"(legacy(values.merge(OPAQUE_CURSOR, {
  added = 3,
  role = "server",
  trigger = "a server that lists the tasks of a client",
})))

requirement "legacy-tasks:cancel:task-may-vanish"(legacy({
  level = "SHOULD",
  role = "client",
  statements = { PAGE .. "task-cancellation/5" },
  summary = "A cancellation succeeds although the task is deleted the moment it is cancelled.",
}))

requirement "legacy-tasks:cancel:server:task-may-vanish"(legacy({
  added = 3,
  level = "SHOULD",
  role = "server",
  statements = { PAGE .. "task-cancellation/5" },
  summary = "A server that cancels a client's task still ends its own call, although the task is deleted at once.",
}))

requirement "legacy-tasks:result:fetched-after-failure"(legacy({
  level = "POLICY",
  profile = "robustness",
  by_default = 3,
  role = "client",
  page = PAGE .. "result-retrieval",
  summary = "The caller gets what tasks/result holds for a failed task, not an error of the client's own making.",
}))

requirement "legacy-tasks:receiver:housekeeping"(legacy({
  level = "SHOULD",
  statements = {
    PAGE .. "task-listing/1",
    PAGE .. "task-cancellation/2",
    PAGE .. "protocol-errors/2",
    PAGE .. "resource-management/1",
    PAGE .. "audit-and-logging/1",
    PAGE .. "audit-and-logging/2",
    ISOLATION .. 2,
    ISOLATION .. 7,
  },
  summary = "Tasks are limited, paged, purged, logged and documented; errors are helpful; cancelled work "
    .. "is told to stop.",
  unobservable = "the text sets no thresholds, and logs, documents and the attempt to stop work are not on the wire",
}))

requirement "legacy-tasks:creation:receiver-chooses-id"(legacy({
  statements = { PAGE .. "task-id-requirements/2" },
  summary = "The receiver makes up a task's id.",
  unobservable = "a requestor has no way to propose one",
}))
