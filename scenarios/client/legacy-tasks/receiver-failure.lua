return scenario {
  title = "A task that the client runs goes wrong",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks-receiver" },
  cases = { ["json-rpc-error"] = { kind = "error" } },
  run = require("scenarios.lib.tasks.legacy_failure"),
}
