local inputs = require("peers.inputs")

return scenario {
  title = "The client runs a server's request as a task, whose result is fetched",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks-receiver" },
  cases = { sampling = { request = inputs.SAMPLE }, elicitation = { request = inputs.CONFIRM } },
  run = require("scenarios.lib.tasks.legacy_lifecycle"),
}
