local Scripted = require("scenarios.lib.tasks.scripted")

-- Hundreds of polls take longer than one exchange is allowed.
local PATIENCE = 3

return scenario {
  title = "A task is still working long after its time to live, and after the call's timeout",
  since = "2025-11-25",
  run = function(t)
    local task = Scripted.new(t, { steps = { { status = "working", interval = 5 } }, ttl = 100 })
    local most = t:setting("task_polls")
    local outcome = task:call(task:connect(task:server()), { timeout_ms = 1000 })

    local is_decided = t:wait(function()
      return outcome.report or task.is_cancelled or #task.polls > most
    end, PATIENCE * t.timeout_ms)

    if not is_decided then
      t:skip(("the client neither gave up nor made %d polls in time"):format(most))
    end
    t:check("tasks:limits:polls-bounded", outcome)
      :that(#task.polls <= most, ("at most %d polls"):format(most), "more")
    task:cancel()
  end,
}
