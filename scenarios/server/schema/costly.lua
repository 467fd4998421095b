return scenario {
  title = "The server is given a small schema that applies its last definition 2^48 times",
  -- A server on HTTP is shared with the other scenarios, and would stay stalled.
  transport = "stdio",
  needs = { "tools" },
  checks = {
    "schema:composition:bounded",
    "schema:reference:not-fetched",
    "schema:reference:unresolved-rejected",
  },
  circumstances = false,
  run = require("scenarios.lib.hostile_schemas").costly,
}
