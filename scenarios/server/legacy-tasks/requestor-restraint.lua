local Scripted = require("scenarios.lib.tasks.scripted")
local sample = require("scenarios.lib.tasks.sampling")
local tasks = require("harness.lua.mcp.tasks")

local SLOW = { Scripted.WORKING, { status = "working", interval = 100 }, Scripted.COMPLETED }

return scenario {
  title = "The server wants a sample as a task",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  checks = { "legacy-tasks:augment:only-if-declared", "legacy-tasks:cancel:by-request" },
  cases = {
    ["other-method-declared"] = { offer = { requests = { elicitation = { create = {} } } } },
    -- A server that gives up on this one shows how it cancels.
    ["outlives-ttl"] = { offer = tasks.CLIENT_OFFER, ttl = 90 },
  },
  run = function(t, case)
    local _, _, asked = sample(t, case.offer, { steps = SLOW, ttl = case.ttl })

    if asked and not case.ttl then
      t:check("legacy-tasks:augment:only-if-declared", asked):equal(asked.params.task, nil, "task")
    end
  end,
}
