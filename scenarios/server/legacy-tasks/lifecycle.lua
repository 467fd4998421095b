return scenario {
  title = "A tool runs as a task, whose result is fetched",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  checks = {
    "legacy-tasks:cancel:ended-32602",
    "legacy-tasks:result:same-as-plain",
    "legacy-tasks:result:served-when-ended",
    "legacy-tasks:result:waits-for-end",
  },
  run = require("scenarios.lib.tasks.legacy_lifecycle"),
}
