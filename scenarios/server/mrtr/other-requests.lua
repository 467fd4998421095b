local answering = require("scenarios.lib.answering")
local probes = require("scenarios.lib.probes")
local traffic = require("peers.input.traffic")

return scenario {
  title = "A client that could give any input makes each kind of request",
  official = { "input-required-result-unsupported-methods" },
  run = function(t)
    probes.each(t, function(_, request, control)
      if not protocol.NAMED_BY[request.method] then
        t:check("mrtr:result:supported-requests-only", control)
          :that(not traffic.asks(control.result), "a final result", "input_required for " .. request.method)
      end
    end, answering.client(t))
  end,
}
