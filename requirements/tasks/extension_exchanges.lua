-- The tasks extension: what a server's input keys, acknowledgments, notifications and discovery have to look like.
local of_server = require("requirements.lib.task_defaults").extension_server
local task_states = require("requirements.lib.task_states")
local tasks = require("harness.lua.mcp.tasks")

local get = values.get
local SEP = "sep-2663#"
local A_TASK = "a task, as the fixture slow_compute makes"

---@param check Check
---@param task table
---@param message Message
local function keeps_keys_apart(check, task, message)
  local memory = task_states.memory(check, message)
  local asked, now = memory[task.taskId] or {}, values.object(task.inputRequests)
  memory[task.taskId] = asked
  for _, key in ipairs(values.keys(now)) do
    local before = asked[key] or { request = now[key] }
    local is_back = before.withdrawal and task_states.surely_follows(message, before.withdrawal)
    check
      :that(not is_back, "a new key for a new request", ("the key %s again"):format(values.show(key)))
      :equal(now[key], before.request, ("under the key %s"):format(values.show(key)))
    asked[key], before.showing = before, before.showing or message
  end
  for key, before in pairs(asked) do
    if now[key] == nil and task_states.surely_follows(message, before.showing) then
      before.withdrawal = before.withdrawal or message
    end
  end
end

requirement "tasks:input:keys-unique"(of_server({
  statements = {
    SEP .. "task-update-requests/5",
    SEP .. "task-update-requests/6",
    SEP .. "task-update-requests/7",
  },
  summary = "Within a task, a key always stands for the same input request, and does not come back once it has gone.",
  trigger = "a task that asks for input, as the fixture confirm_delete makes",
  methods = { "tasks/get", "notifications/tasks" },
  on_message = task_states.on_each(function(check, task, message)
    if type(task.taskId) == "string" then
      keeps_keys_apart(check, task, message)
    end
  end),
}))

---@param check Check
---@param response Message
local function is_bare(check, response)
  check:equal(task_states.without_meta(response.result), { resultType = "complete" }, "the result")
end

requirement "tasks:update:acknowledged"(of_server({
  statements = { SEP .. "response-2/1", SEP .. "response-2/5" },
  summary = 'An update is acknowledged with a result that has only the resultType "complete", and perhaps _meta.',
  trigger = "a task that asks for input, as the fixture confirm_delete makes",
  methods = { "tasks/update" },
  on_result = is_bare,
}))

requirement "tasks:cancel:acknowledged"(of_server({
  statements = { SEP .. "response-3/1", SEP .. "response-3/3" },
  summary = "The cancellation of a known task, ended or not, gets a result with only the resultType "
    .. '"complete", and perhaps _meta.',
  trigger = A_TASK,
  methods = { "tasks/cancel" },
  on_result = is_bare,
}))

requirement "tasks:notifications:status-only"(of_server({
  statements = { SEP .. "task-status-notifications/2" },
  summary = "A subscription to tasks carries no progress and no log messages.",
  trigger = "a server that agrees to send task notifications, and the fixture confirm_delete",
  methods = { "notifications/tasks", "notifications/progress", "notifications/message" },
  on_notification = function(check, notification)
    if get(notification.subscription, "params", "notifications", "taskIds") then
      check:equal(notification.method, "notifications/tasks", "the method")
    end
  end,
}))

requirement "tasks:notifications:only-requested"(of_server({
  page = SEP .. "task-status-notifications",
  summary = "A subscription is told only of the tasks that it named.",
  trigger = "a server that agrees to send task notifications, and the fixture confirm_delete",
  methods = { "notifications/tasks" },
  on_notification = function(check, notification)
    local listen, id = notification.subscription, notification.params.taskId
    if listen then
      local asked = get(listen.params, "notifications", "taskIds")
      check:value(values.has(asked, id), "one of " .. values.show(asked), "taskId", id)
    end
  end,
}))

requirement "tasks:discover:no-legacy-capability"(of_server({
  needs = {},
  statements = { SEP .. "backward-compatibility/7" },
  summary = "Discovery does not advertise the tasks capability of 2025-11-25.",
  methods = { "server/discover" },
  on_result = function(check, response)
    check:equal(get(response.result, "capabilities", "tasks"), nil, "capabilities.tasks")
  end,
}))

requirement "tasks:discover:declares-extension"(of_server({
  needs = {},
  statements = { SEP .. "backward-compatibility/6" },
  summary = "A server that offers tasks, by a handle or by the capability of 2025-11-25, declares the extension.",
  reading = "A server may offer tasks at 2025-11-25 and none at all at later revisions.",
  trigger = A_TASK,
  methods = { "server/discover", "tools/call" },
  on_result = function(check, response)
    local declared = response:capabilities("server")
    if declared and (tasks.handle(response) or get(response.result, "capabilities", "tasks")) then
      check:value(tasks.has_extension(declared), tasks.EXTENSION, "the extensions", declared.extensions)
    end
  end,
}))
