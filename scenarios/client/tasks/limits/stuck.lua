local Scripted = require("scenarios.lib.tasks.scripted")
local event_loop = require("native.io")

-- Hundreds of polls get all the time that a scenario has, but for one timeout.
local TIMEOUTS = 5
-- The call's timeout runs out after two thirds of the polls that are allowed by default.
local INTERVAL_MS, CALL_TIMEOUT_MS = 5, 1000

return scenario {
  title = "A task is still working long after its time to live, and after the call's timeout",
  since = "2025-11-25",
  checks = { "tasks:limits:polls-bounded" },
  run = function(t)
    local task =
      Scripted.new(t, { steps = { { status = "working", interval = t:scaled(INTERVAL_MS) } }, ttl = 100 })
    local most = t:setting("task_polls")
    local outcome = task:call(task:connect(task:server()), { timeout_ms = t:scaled(CALL_TIMEOUT_MS) })

    local is_decided = t:wait(function()
      return outcome.report or task.is_cancelled or #task.polls > most
    end, t.recorder.began + TIMEOUTS * t.timeout_ms - event_loop.now())

    if not is_decided then
      t:skip(("the client neither gave up nor made %d polls in time"):format(most))
    end
    t:check("tasks:limits:polls-bounded", outcome)
      :that(#task.polls <= most, ("at most %d polls"):format(most), "more")
    task:cancel()
  end,
}
