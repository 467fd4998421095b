local Scripted = require("scenarios.lib.tasks.scripted")
local sample = require("scenarios.lib.tasks.sampling")
local tasks = require("harness.lua.mcp.tasks")

local SLOW = { Scripted.WORKING, { status = "working", interval = 100 }, Scripted.COMPLETED }

return scenario {
  title = "A sample that the server has asked for outlives its time, and is deleted when it is cancelled",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  added = 3,
  checks = { "legacy-tasks:cancel:server:task-may-vanish" },
  run = function(t)
    local task, outcome = sample(t, tasks.CLIENT_OFFER, { steps = SLOW, ttl = 90, vanishes = true })

    if not task.is_gone then
      t:skip("needs test_task_sampling to cancel a task that outlives its ttl")
    end
    t:check("legacy-tasks:cancel:server:task-may-vanish", outcome)
      :that(outcome.response, "the call ends", outcome:describe())
  end,
}
