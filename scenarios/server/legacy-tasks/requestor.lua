local pace = require("scenarios.lib.tasks.pace")
local sample = require("scenarios.lib.tasks.sampling")
local tasks = require("harness.lua.mcp.tasks")

return scenario {
  title = "The server has the client sample as a task, and follows that",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  checks = {
    "legacy-tasks:polling:needs-no-notification",
    "legacy-tasks:polling:respects-interval",
    "legacy-tasks:polling:until-ended",
  },
  run = function(t)
    local task, outcome = sample(t, tasks.CLIENT_OFFER, { steps = pace.STEPS })

    if not task.is_started then
      t:skip("needs test_task_sampling to ask for a task")
    end

    t:check("legacy-tasks:polling:until-ended")
      :that(task.is_seen_out or task.is_cancelled, "polls until the task ends", "they stopped")
    t:check("legacy-tasks:polling:needs-no-notification", outcome)
      :that(outcome.response, "the call ends", outcome:describe())
      :that(task.is_seen_out, "the task's end is asked for", "the call ended without it")
  end,
}
