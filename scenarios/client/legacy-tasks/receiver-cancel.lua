return scenario {
  title = "A long task that the client runs is waited for, and cancelled",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks-receiver" },
  run = require("scenarios.lib.tasks.legacy_cancel"),
}
