local Scripted = require("scenarios.lib.tasks.scripted")
local pace = require("scenarios.lib.tasks.pace")

return scenario {
  title = "A tool runs as a task whose polling interval grows, and no status notification is sent",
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

    local outcome = task:settle(task:call(task:connect(task:server())))

    t:check("legacy-tasks:polling:until-ended")
      :that(task.is_seen_out or task.is_cancelled, "polls until the task ends", "they stopped")
    t:check("legacy-tasks:polling:needs-no-notification"):received(outcome, Scripted.DONE)
  end,
}
