local answering = require("scenarios.lib.answering")
local input_messages = require("requirements.lib.input_messages")
local probes = require("scenarios.lib.probes")

return scenario {
  title = "A client that could give any input makes each kind of request",
  official = { "input-required-result-unsupported-methods" },
  checks = { "mrtr:result:supported-requests-only" },
  run = function(t)
    probes.each(t, function(_, request, control)
      if not protocol.NAMED_BY[request.method] then
        t:check("mrtr:result:supported-requests-only", control):that(
          not input_messages.asks(control.result),
          "a final result",
          "input_required for " .. request.method
        )
      end
    end, answering.client(t))
  end,
}
