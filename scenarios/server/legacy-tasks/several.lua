return scenario {
  title = "Several tasks are made, listed and told apart",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  run = require("scenarios.lib.tasks.legacy_several"),
}
