return scenario {
  title = "A long task is waited for, and cancelled",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  run = require("scenarios.lib.tasks.legacy_cancel"),
}
