local probe_unknown = require("scenarios.lib.tasks.legacy_unknown")

return scenario {
  title = "Requests name a task or a cursor that does not exist",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks.requests" },
  checks = { "legacy-tasks:errors:unknown-32602" },
  run = function(t)
    probe_unknown(t, t:client({ capabilities = { tasks = {} } }), t.capabilities.tasks)
  end,
}
