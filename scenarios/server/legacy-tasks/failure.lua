return scenario {
  title = "A task's tool goes wrong",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  cases = { ["json-rpc-error"] = { kind = "error" }, ["tool-error"] = { kind = "tool-error" } },
  run = require("scenarios.lib.tasks.legacy_failure"),
}
