local Scripted = require("scenarios.lib.tasks.scripted")

return scenario {
  title = "The application cancels a call that has become a task",
  since = "2025-11-25",
  needs = { "cancel" },
  checks = { "tasks:limits:cancel-reaches-task" },
  run = function(t)
    local task = Scripted.new(t, { steps = { Scripted.WORKING } })
    local server = task:server()
    local outcome = task:call(task:connect(server))
    t:arrived(server:await(function(call)
      return call.params.taskId ~= nil
    end))

    outcome:cancel()

    local cancel = server:await("tasks/cancel")
    t:check("tasks:limits:cancel-reaches-task", outcome)
      :that(cancel, "tasks/cancel", "the task was left running")
      :equal(cancel and cancel.params.taskId, task.id, "taskId")
  end,
}
