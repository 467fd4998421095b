local inputs = require("harness.lua.mcp.inputs")

return scenario {
  title = "The client runs a server's request as a task, whose result is fetched",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks-receiver" },
  checks = {
    "legacy-tasks:cancel:ended-32602",
    "legacy-tasks:result:same-as-plain",
    "legacy-tasks:result:served-when-ended",
    "legacy-tasks:result:waits-for-end",
  },
  cases = { sampling = { request = inputs.SAMPLE }, elicitation = { request = inputs.CONFIRM } },
  run = require("scenarios.lib.tasks.legacy_lifecycle"),
}
