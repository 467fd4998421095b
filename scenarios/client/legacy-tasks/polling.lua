local Scripted = require("scenarios.lib.tasks.scripted")
local further = require("scenarios.lib.further")
local pace = require("scenarios.lib.tasks.pace")

return scenario {
  title = "A tool runs as a task whose polling interval grows, and whose status is never notified",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  checks = {
    "legacy-tasks:polling:needs-no-notification",
    "legacy-tasks:polling:respects-interval",
    "legacy-tasks:polling:until-ended",
  },
  run = function(t)
    local task = Scripted.new(t, { steps = pace.STEPS })

    local server = task:server()
    if further.is_due(t) then
      server:once("tasks/get", function(call)
        call.deliberate = true
        call:notify(
          "notifications/tasks/status",
          values.merge(task:state(), { taskId = "another", status = "failed" })
        )
        task:answer(call)
      end)
    end

    local outcome = task:settle(task:call(task:connect(server)))

    t:check("legacy-tasks:polling:until-ended")
      :that(task.is_seen_out or task.is_cancelled, "polls until the task ends", "they stopped")
    t:check("legacy-tasks:polling:needs-no-notification"):received(outcome, Scripted.DONE)
  end,
}
