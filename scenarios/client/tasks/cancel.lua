local Scripted = require("scenarios.lib.tasks.scripted")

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
  end,
}
