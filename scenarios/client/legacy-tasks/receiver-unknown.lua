local Requestor = require("scenarios.lib.tasks.requestor")
local probe_unknown = require("scenarios.lib.tasks.legacy_unknown")

return scenario {
  title = "The server asks the client about a task or a cursor that does not exist",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks-receiver" },
  checks = { "legacy-tasks:errors:unknown-32602" },
  run = function(t)
    local requestor = Requestor.new(t, "short")
    probe_unknown(t, requestor, requestor.offer)
    requestor:finish()
  end,
}
