return scenario {
  title = "Several tasks that the client runs are listed and told apart",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks-receiver" },
  run = require("scenarios.lib.tasks.legacy_several"),
}
