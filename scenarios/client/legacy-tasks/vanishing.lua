local Scripted = require("scenarios.lib.tasks.scripted")

return scenario {
  title = "The application cancels a task, which the server deletes at once",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  checks = { "legacy-tasks:cancel:by-request", "legacy-tasks:cancel:task-may-vanish" },
  run = function(t)
    local task = Scripted.new(t, { steps = { Scripted.WORKING } })
    local server, params = task:server(), { taskId = task.id }
    server:on("tasks/cancel", function(call)
      task:answer(call)
      task.id = "deleted"
    end)
    local connection = task:connect(server)
    local following = task:call(connection)

    local cancelled = connection:request("tasks/cancel", params)

    t:check("legacy-tasks:cancel:task-may-vanish"):succeeded(cancelled, "the cancellation")
    if t:has("cancel") then
      following:cancel()
    end
  end,
}
