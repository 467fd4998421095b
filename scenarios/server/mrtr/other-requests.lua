local answering = require("scenarios.lib.answering")
local probes = require("scenarios.lib.probes")

return scenario {
  title = "A client that could give any input makes each kind of request",
  official = { "input-required-result-unsupported-methods" },
  checks = { "mrtr:result:supported-requests-only" },
  run = function(t)
    probes.each(t, function() end, answering.client(t))
  end,
}
