local negotiation = require("scenarios.lib.negotiation")

return scenario {
  title = "A legacy server exits when it is probed",
  transport = "stdio",
  needs = { "dual-era" },
  checks = { "lifecycle:era:restarts-after-fatal-probe" },
  run = function(t)
    local server = t:server { era = "legacy" }
    server:on(negotiation.modern, stdio.exit(1))

    local listed = negotiation.first_use(t, server)

    t:check("lifecycle:era:restarts-after-fatal-probe", negotiation.probe(t, server)):succeeded(listed)
  end,
}
