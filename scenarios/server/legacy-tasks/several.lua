return scenario {
  title = "Several tasks are made, listed and told apart",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  checks = {
    "legacy-tasks:list:complete",
    "legacy-tasks:related:parameter-wins",
    "legacy-tasks:security:unguessable-ids",
  },
  run = require("scenarios.lib.tasks.legacy_several"),
}
