local dialects = require("scenarios.lib.dialects")

return scenario {
  title = "A value is validated by the dialect that its schema names, or by 2020-12",
  since = "2025-11-25",
  checks = {
    "schema:dialect:declared-applies",
    "schema:dialect:default-2020-12",
    "schema:dialect:unsupported-is-error",
  },
  cases = dialects,
  run = function(t, case)
    case.run(t)
  end,
}
