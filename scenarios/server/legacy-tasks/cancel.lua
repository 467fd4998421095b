return scenario {
  title = "A long task is waited for, and cancelled",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  checks = {
    "cancellation:work:stops",
    "legacy-tasks:cancel:ended-32602",
    "legacy-tasks:cancel:takes-effect",
    "legacy-tasks:creation:prompt",
    "legacy-tasks:list:complete",
    "legacy-tasks:progress:same-token",
    "legacy-tasks:result:served-when-ended",
    "legacy-tasks:result:wait-is-separate",
    "legacy-tasks:result:waits-for-end",
  },
  run = require("scenarios.lib.tasks.legacy_cancel"),
}
