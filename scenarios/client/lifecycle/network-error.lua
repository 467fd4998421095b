local negotiation = require("scenarios.lib.negotiation")

return scenario {
  title = "The probe's connection fails, which says nothing of the server's era",
  needs = { "mode-auto" },
  transport = "http",
  added = 1,
  checks = { "lifecycle:discover:network-error-raises" },
  cases = {
    refused = { refusing = true },
    reset = {},
  },
  run = function(t, case)
    negotiation.control(t)
    local server = t:server { era = "dual", refusing = case.refusing }
    server:on(negotiation.modern, http.reset())

    local outcome = negotiation.first_use(t, server)

    if not case.refusing then
      negotiation.probe(t, server)
    end
    t:check("lifecycle:discover:network-error-raises")
      :never(negotiation.since_probe(server), "initialize")
      :failed(outcome)
  end,
}
