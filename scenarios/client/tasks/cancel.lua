local Scripted = require("scenarios.lib.tasks.scripted")
local further = require("scenarios.lib.further")

local SPARES, SHORT_WAIT_MS = "tasks:cancel:spares-other-tasks", 200

---@param task ScriptedTask
---@param server Server
---@param connection Command
---@return Command outcome of a call whose task is being followed
local function follow(task, server, connection)
  local outcome = task:call(connection)
  server:await(function(call)
    return call.params.taskId == task.id
  end)
  return outcome
end

---@param t Context
---@param server Server
---@return ScriptedTask task which the next call is answered with
local function add_task(t, server)
  local task = Scripted.new(t, { steps = { Scripted.WORKING } })
  server:once("tools/call", function(call)
    call:result(task:handle())
  end)
  server:on(function(call)
    return call.params.taskId == task.id
  end, function(call)
    task:answer(call)
  end)
  return task
end

return scenario {
  title = "The application cancels a call that has become a task, and then the task itself",
  since = "2025-11-25",
  needs = { "cancel" },
  checks = { "legacy-tasks:cancel:by-request", "tasks:cancel:by-request", SPARES },
  run = function(t)
    local task = Scripted.new(t, { steps = { Scripted.WORKING } })
    local server = task:server()
    local connection = task:connect(server)
    local outcome = follow(task, server, connection)
    local later = further.is_due(t) and add_task(t, server)
    local later_outcome = later and follow(later, server, connection)

    outcome:cancel()
    outcome:wait()
    if not task.is_cancelled then
      connection:try("tasks/cancel", { taskId = task.id })
    end

    if later and later_outcome then
      t:check(SPARES, outcome)
        :that(not later.is_cancelled, "the task of a later call goes on", "it was cancelled")
      later_outcome:cancel()
    end

    -- The rules see how a wait that runs out is ended.
    if further.is_due(t) then
      local slow = Scripted.new(t, { steps = { Scripted.WORKING } })
      local other = slow:connect(slow:server())
      other:try("tools/call", Scripted.CALL, { task = true, timeout_ms = t:scaled(SHORT_WAIT_MS) })
      other:try("prompts/list")
    end
  end,
}
