local Scripted = require("scenarios.lib.tasks.scripted")
local further = require("scenarios.lib.further")

local SHORT_WAIT_MS = 200

return scenario {
  title = "The application cancels a call that has become a task, and then the task itself",
  since = "2025-11-25",
  needs = { "cancel" },
  checks = { "legacy-tasks:cancel:by-request", "tasks:cancel:by-request" },
  run = function(t)
    local task = Scripted.new(t, { steps = { Scripted.WORKING } })
    local server = task:server()
    local connection = task:connect(server)
    local outcome = task:call(connection)
    server:await(function(call)
      return call.params.taskId ~= nil
    end)

    outcome:cancel()
    outcome:wait()
    if not task.is_cancelled then
      connection:try("tasks/cancel", { taskId = task.id })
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
