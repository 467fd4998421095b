local Scripted = require("scenarios.lib.tasks.scripted")
local pace = require("scenarios.lib.tasks.pace")

return scenario {
  title = "A task's polling interval grows while it runs",
  needs = { "tasks-extension" },
  checks = { "tasks:polling:respects-interval", "tasks:polling:until-ended" },
  run = function(t)
    local task = Scripted.new(t, { steps = pace.STEPS })

    local outcome = task:settle(task:call(task:connect(task:server())))

    t:check("tasks:polling:until-ended", outcome)
      :that(task.is_seen_out or task.is_cancelled, "polls until the task ends", "they stopped")
  end,
}
