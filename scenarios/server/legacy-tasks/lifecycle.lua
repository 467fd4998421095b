return scenario {
  title = "A tool runs as a task, whose result is fetched",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  run = require("scenarios.lib.tasks.legacy_lifecycle"),
}
