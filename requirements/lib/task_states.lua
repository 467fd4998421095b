-- What the rules about tasks share: finding the tasks in a message, and remembering them.
local confined = require("harness.lua.core.confined")
local protocol = require("harness.lua.mcp.protocol")
local syntax = require("harness.lua.mcp.syntax")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

local get = values.get

local task_states = {}

local SHORTEST_TIMED_MS, EARLIEST_SHARE = 50, 0.8

---The methods of the messages that can show a task, of either kind.
task_states.METHODS = {
  "tasks/get",
  "tasks/cancel",
  "tasks/list",
  "notifications/tasks",
  "notifications/tasks/status",
  table.unpack(tasks.AUGMENTABLE),
}

---@param message Message
---@return string? method that of the request which it answers with a result
function task_states.answered(message)
  return message.kind == "result" and message.request and message.request.method or nil
end

---@type fun(message: Message): table[] each state of a task that the message reports
task_states.states = values.once_in_a_row(function(message)
  local method, is_modern = task_states.answered(message), protocol.is_modern(message.revision)
  local found = { tasks.handle(message) }
  if message.method == (is_modern and "notifications/tasks" or "notifications/tasks/status") then
    found = { message.params }
  elseif method == "tasks/get" or (method == "tasks/cancel" and not is_modern) then
    found = { message.result }
  elseif method == "tasks/list" and not is_modern then
    found = values.array(get(message.result, "tasks"))
  end
  return values.filter(found, values.is_object)
end)

---@param message Message
---@return boolean whether it is a handle, or it or its request has one of the methods of tasks
function task_states.is_of_task(message)
  local method = (message.request or message).method
  return tasks.NAMING[method] or method == "tasks/list" or tasks.handle(message) ~= nil
end

---@param rule fun(check: Check, message: Message) one that concerns only what makes, names or lists a task
---@return fun(check: Check, message: Message)
function task_states.confine(rule)
  return confined.to(task_states.is_of_task, rule)
end

---@param rule fun(check: Check, task: table, message: Message)
---@return fun(check: Check, message: Message)
function task_states.on_each(rule)
  return task_states.confine(function(check, message)
    for _, task in ipairs(task_states.states(message)) do
      rule(check, task, message)
    end
  end)
end

---@param check Check
---@param message Message
---@return table memory the rule's own, for the conversation of that message
function task_states.memory(check, message)
  local conversation = message.channel.conversation
  check.state[conversation] = check.state[conversation] or {}
  return check.state[conversation]
end

---Streams can overtake each other, so a later place in the transcript is not enough.
---@param message Message
---@param earlier Message from the same side
---@return boolean
function task_states.surely_follows(message, earlier)
  if message.request then
    return message.request.seq > earlier.seq
  end
  return message.channel == earlier.channel
end

---@param value any
---@return boolean
local function is_time(value)
  return syntax.is_timestamp(value) and value:find("[Tt]") ~= nil
end

---@param result any
---@return table copy without _meta, which may differ between two deliveries of it
function task_states.without_meta(result)
  local copy = values.merge(values.object(result))
  copy._meta = nil
  return copy
end

---The members that every task has.
---@param check Check
---@param task table
---@return Check
function task_states.check_basics(check, task)
  local is_status = tasks.TERMINAL[task.status] or task.status == "working" or task.status == "input_required"
  return check
    :value(type(task.taskId) == "string", "a string", "taskId", task.taskId)
    :value(is_status, "one of the five statuses", "status", task.status)
    :value(is_time(task.createdAt), "an ISO 8601 time", "createdAt", task.createdAt)
    :value(is_time(task.lastUpdatedAt), "an ISO 8601 time", "lastUpdatedAt", task.lastUpdatedAt)
end

---Whether a poll says what the first did. The handle may spell a time differently, as it was not yet stored.
---@param check Check
---@param state table
---@param message Message
function task_states.check_created(check, state, message)
  local task = task_states.answered(message) == "tasks/get" and check.is_of_subject and message:task()
  if task then
    check.state[task] = check.state[task] or state.createdAt
    check:equal(state.createdAt, check.state[task], "as in the first poll, createdAt")
  end
end

---A rule that a task which has ended keeps its status.
---@param excused? string a status that it may still move to
---@return fun(check: Check, message: Message)
function task_states.stays_ended(excused)
  return task_states.on_each(function(check, task, message)
    local endings = task_states.memory(check, message)
    local ending = endings[task.taskId]
    if ending and (tasks.TERMINAL[task.status] or task_states.surely_follows(message, ending.message)) then
      check
        :cite(ending.message)
        :equal(task.status == excused and ending.status or task.status, ending.status, "status")
    elseif tasks.TERMINAL[task.status] and type(task.taskId) == "string" and not ending then
      endings[task.taskId] = { status = task.status, message = message }
    end
  end)
end

task_states.POLLING = { "tasks/get", "tasks/update", "tasks/cancel" }

---Goes with `keeps_interval`. Whatever else is said about a task is a reason to poll it at once.
task_states.note_poll = task_states.confine(function(check, message)
  local task = message:task()
  if task then
    local interval = message.body.pollIntervalMs or message.body.pollInterval
    local is_poll = task_states.answered(message) == "tasks/get" and message.body.status == "working"
    local earlier = check.state[task]
    check.state[task] = is_poll
        and message.ms
        and { poll = message, interval = interval, since = earlier and earlier.poll.ms }
      or nil
  end
end)

---A rule that polls are as far apart as was asked. A requestor may time its interval from when it sent a poll,
---which is seen only later. So the gap is measured from the answer before that, and load can only lengthen it.
---@param check Check
---@param request Message
function task_states.keeps_interval(check, request)
  local task = request:task()
  local latest = check.state[task]
  if request.method ~= "tasks/get" and task then
    check.state[task] = nil
  elseif
    latest
    and latest.since
    and type(latest.interval) == "number"
    and latest.interval >= SHORTEST_TIMED_MS
  then
    local gap = request.ms - latest.since
    check:cite(latest.poll):that(
      gap >= latest.interval * EARLIEST_SHARE,
      ("the next poll after %g ms"):format(latest.interval),
      ("it came within %.0f ms"):format(gap)
    )
  end
end

---A rule that a failed task says why.
task_states.explains_failure = task_states.on_each(function(check, task, message)
  if task.status == "failed" and task_states.answered(message) == "tasks/get" then
    local words = task.statusMessage
    check:value(type(words) == "string" and words ~= "", "words on what went wrong", "statusMessage", words)
  end
end)

---A rule that no task is stopped with notifications/cancelled. A cancellation may cross the handle on
---its way, so it counts only once its sender has shown that it knows of the task.
---@param check Check
---@param message Message
function task_states.cancels_by_request(check, message)
  local handles, named = task_states.memory(check, message), message.params.requestId
  if message.kind == "request" and handles[message.params.taskId] then
    handles[message.params.taskId].is_known = true
  end
  if message.method == "tasks/cancel" then
    check:that(true, "tasks/cancel")
  end
  for id, handle in pairs(message.method == "notifications/cancelled" and handles or {}) do
    -- A modern client may use the id of an answered request again.
    local latest = message.channel.conversation.requests:with_id(message.from, named)
      or handle.message.request
    local names_call = values.same(named, handle.message.id) and latest == handle.message.request
    if named == id or handle.is_known and names_call then
      check:cite(handle.message):that(false, "tasks/cancel alone", "notifications/cancelled for the task")
    end
  end
end

---Goes with `cancels_by_request`, for what the other side sends.
task_states.note_handle = task_states.confine(function(check, message)
  local id = get(tasks.handle(message), "taskId")
  if type(id) == "string" then
    task_states.memory(check, message)[id] = { message = message }
  end
end)

return task_states
