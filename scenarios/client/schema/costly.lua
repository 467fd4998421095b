return scenario {
  title = "A tool's outputSchema is small, but applies its last definition 2^48 times",
  -- The transport has no part in it, and a client that stalls costs a whole timeout.
  transport = "http",
  checks = {
    "schema:composition:bounded",
    "schema:reference:not-fetched",
    "schema:reference:unresolved-rejected",
  },
  circumstances = false,
  run = require("scenarios.lib.hostile_schemas").costly,
}
