local Scripted = require("scenarios.lib.tasks.scripted")
local sample = require("scenarios.lib.tasks.sampling")
local tasks = require("harness.lua.mcp.tasks")

local WAITING = { status = "input_required" }

return scenario {
  title = "A sample that the server has asked for as a task waits for input",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  added = 3,
  checks = { "legacy-tasks:input:server:fetched-with-result" },
  run = function(t)
    -- A server that only polls is let go in the end, so that it does not have to be waited for.
    local steps = { WAITING, WAITING, WAITING, WAITING, WAITING, Scripted.COMPLETED }

    local task, outcome = sample(t, tasks.CLIENT_OFFER, { steps = steps })

    if not task.is_started then
      t:skip("needs test_task_sampling to ask for a task")
    end
    t:check("legacy-tasks:input:server:fetched-with-result", outcome):that(
      task.fetched_at and task.fetched_at ~= "completed",
      "tasks/result while the task waits",
      "only polls"
    )
  end,
}
