return scenario {
  title = "A task's tool goes wrong",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  checks = {
    "legacy-tasks:cancel:ended-32602",
    "legacy-tasks:list:complete",
    "legacy-tasks:result:same-as-plain",
    "legacy-tasks:result:same-error",
    "legacy-tasks:result:served-when-ended",
    "legacy-tasks:state:errors-fail",
  },
  cases = { ["json-rpc-error"] = { kind = "error" }, ["tool-error"] = { kind = "tool-error" } },
  run = require("scenarios.lib.tasks.legacy_failure"),
}
