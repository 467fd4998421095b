-- The tasks of 2025-11-25: what messages have to look like. Either side can be the receiver of a task.
local legacy = require("requirements.lib.task_defaults").legacy
local task_states = require("requirements.lib.task_states")
local tasks = require("harness.lua.mcp.tasks")

local get = values.get
local PAGE = "basic/utilities/tasks#"
local A_TASK =
  "a task that the subject runs, as the fixture slow_compute or a client that receives tasks makes"

requirement "legacy-tasks:capability:declared"(legacy({
  needs = {},
  statements = { PAGE .. "capabilities/1" },
  summary = "A receiver that makes a task of a request has declared tasks for that method.",
  trigger = A_TASK,
  methods = tasks.AUGMENTABLE,
  on_result = task_states.confine(function(check, response)
    local declared = response:capabilities(response.from)
    if declared and tasks.handle(response) then
      local method = response.request.method --[[@as string]]
      check:value(tasks.takes(declared, method), "tasks.requests for " .. method, "tasks", declared.tasks)
    end
  end),
}))

---@param request Message
---@return boolean
local function is_due_a_task(request)
  if request.params.task == nil then
    return false
  end
  local declared = request:capabilities(request.from == "client" and "server" or "client")
  local support = request.method == "tools/call" and tasks.support_of(request:tool(request.params.name))
  return tasks.takes(declared, request.method) and support ~= "forbidden"
end

requirement "legacy-tasks:creation:answers-with-handle"(legacy({
  statements = { PAGE .. "result-retrieval/1" },
  summary = "A request with the task parameter that is accepted is answered with a task, not with its result.",
  reading = "An error, or a tool result with isError, is a refusal.",
  trigger = A_TASK,
  methods = tasks.AUGMENTABLE,
  on_result = function(check, response)
    if response.request and is_due_a_task(response.request) and get(response.result, "isError") ~= true then
      check:value(tasks.handle(response), "a task", "the result", response.result)
    end
  end,
}))

requirement "legacy-tasks:creation:begins-working"(legacy({
  statements = { PAGE .. "task-status-lifecycle/1" },
  summary = "A new task has the status working.",
  reading = "Quick work may have moved on before the handle is sent, so a handle whose lastUpdatedAt "
    .. "differs from its createdAt may have any status.",
  trigger = A_TASK,
  methods = tasks.AUGMENTABLE,
  on_result = task_states.confine(function(check, response)
    local task = tasks.handle(response)
    if task and (task.status == "working" or task.lastUpdatedAt == task.createdAt) then
      check:equal(task.status, "working", "status")
    end
  end),
}))

requirement "legacy-tasks:creation:unique-id"(legacy({
  statements = { PAGE .. "task-id-requirements/3" },
  summary = "No two tasks have the same id.",
  trigger = A_TASK,
  methods = tasks.AUGMENTABLE,
  on_result = task_states.confine(function(check, response)
    local id, earlier = get(tasks.handle(response), "taskId"), task_states.memory(check, response)
    if type(id) == "string" then
      if next(earlier) then
        check:cite(earlier[id]):value(not earlier[id], "a new id", "taskId", id)
      end
      earlier[id] = response
    end
  end),
}))

requirement "legacy-tasks:state:members"(legacy({
  statements = {
    PAGE .. "task-id-requirements/1",
    PAGE .. "ttl-and-resource-management/1",
    PAGE .. "ttl-and-resource-management/2",
    PAGE .. "ttl-and-resource-management/3",
  },
  summary = "A task has a string as its id, a status, and two ISO 8601 timestamps; a poll also has its ttl, or null.",
  trigger = A_TASK,
  methods = task_states.METHODS,
  on_message = task_states.on_each(function(check, task, message)
    task_states.check_basics(check, task)
    task_states.check_created(check, task, message)
    if task_states.answered(message) == "tasks/get" then
      check:value(
        task.ttl == json.null or json.type(task.ttl) == "number",
        "a number or null",
        "ttl",
        task.ttl
      )
    end
  end),
}))

requirement "legacy-tasks:state:stays-ended"(legacy({
  statements = {
    PAGE .. "task-status-lifecycle/2",
    PAGE .. "task-status-lifecycle/3",
    PAGE .. "task-cancellation/4",
  },
  summary = "A task that has completed, failed or been cancelled keeps that status.",
  trigger = A_TASK,
  methods = task_states.METHODS,
  on_message = task_states.stays_ended(),
}))

requirement "legacy-tasks:state:failure-explained"(legacy({
  level = "SHOULD",
  statements = { PAGE .. "task-execution-errors/1" },
  summary = "The poll of a failed task has a statusMessage.",
  trigger = "a task that fails, as the fixture failing_job makes",
  methods = { "tasks/get" },
  on_result = task_states.explains_failure,
}))

requirement "legacy-tasks:related:on-result"(legacy({
  statements = { PAGE .. "related-task-metadata/3" },
  summary = "The result of tasks/result is tagged with its task.",
  trigger = A_TASK,
  methods = { "tasks/result" },
  on_result = function(check, response)
    if response.request then
      check:equal(tasks.tag_of(response), response.request.params.taskId, "the related task")
    end
  end,
}))

---Notes the tasks whose requests have a progress token, and how each ends.
---@param check Check
---@param message Message
---@return { id: any, ending?: Message }? task the one that the message reports the progress of
local function task_of_progress(check, message)
  if message.method ~= "notifications/progress" and not task_states.is_of_task(message) then
    return nil
  end
  local by_token, handle = task_states.memory(check, message), tasks.handle(message)
  if handle and message.request.meta.progressToken ~= nil then
    by_token[message.request.meta.progressToken] = { id = handle.taskId }
  end
  for _, state in ipairs(task_states.states(message)) do
    for _, task in pairs(tasks.TERMINAL[state.status] and by_token or {}) do
      task.ending = task.id == state.taskId and message or task.ending
    end
  end
  return message.method == "notifications/progress" and by_token[message.params.progressToken] or nil
end

requirement "legacy-tasks:related:on-messages"(legacy({
  statements = { PAGE .. "associating-task-related-messages/1", PAGE .. "related-task-metadata/1" },
  summary = "A task's progress, and the answer to a request that belongs to a task, are tagged with that task.",
  reading = "A handle needs no tag, as the example of one has none.",
  trigger = "a task that reports progress or asks for input, as the fixture confirm_delete does",
  methods = { "notifications/progress", "roots/list", table.unpack(tasks.AUGMENTABLE) },
  on_message = function(check, message)
    local is_answer = task_states.answered(message) and not tasks.handle(message)
    local id = get(task_of_progress(check, message), "id") or is_answer and tasks.tag_of(message.request)
    if id then
      check:equal(tasks.tag_of(message), id, "the related task")
    end
  end,
}))

requirement "legacy-tasks:related:not-on-requests"(legacy({
  level = "SHOULD",
  statements = { PAGE .. "associating-task-related-messages/4" },
  summary = "A request that names its task in taskId has no related-task tag.",
  trigger = "a task that the subject has asked for",
  methods = { "tasks/get", "tasks/result", "tasks/cancel", "tasks/list" },
  on_request = function(check, request)
    check:equal(request.meta[tasks.RELATED], nil, "the related task")
  end,
}))

requirement "legacy-tasks:related:not-on-states"(legacy({
  level = "SHOULD",
  statements = {
    PAGE .. "associating-task-related-messages/6",
    PAGE .. "related-task-metadata/2",
    PAGE .. "task-notifications/2",
  },
  summary = "A status notification, and the result of a poll, a listing or a cancellation, has no related-task tag.",
  trigger = A_TASK,
  methods = { "tasks/get", "tasks/list", "tasks/cancel", "notifications/tasks/status" },
  on_message = function(check, message)
    if message.kind == "result" or message.kind == "notification" then
      check:equal(message.meta[tasks.RELATED], nil, "the related task")
    end
  end,
}))

requirement "legacy-tasks:progress:stops-at-end"(legacy({
  statements = { "basic/utilities/progress#behavior-requirements/4" },
  summary = "A task reports no progress once it has ended.",
  reading = "Streams can overtake each other, so this counts only where the end was reported on the same one.",
  trigger = "a task that reports progress, as the fixture confirm_delete does",
  methods = { "notifications/progress", table.unpack(task_states.METHODS) },
  on_message = function(check, message)
    local task = task_of_progress(check, message)
    if task then
      local is_late = task.ending and task_states.surely_follows(message, task.ending)
      check:cite(task.ending):that(not is_late, "no progress after the end", "progress")
    end
  end,
}))

requirement "legacy-tasks:poll:answered-as-json"(legacy({
  level = "SHOULD",
  role = "server",
  transport = "http",
  statements = { PAGE .. "input-required-status/2" },
  summary = "A poll is answered as JSON, not with an event stream.",
  trigger = "a poll",
  methods = { "tasks/get" },
  on_http_response = function(check, head)
    if head.status == 200 then
      check:value(head.media_type ~= "text/event-stream", "application/json", "Content-Type", head.media_type)
    end
  end,
}))
