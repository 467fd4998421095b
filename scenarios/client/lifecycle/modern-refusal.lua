local negotiation = require("scenarios.lib.negotiation")

return scenario {
  title = "A modern server refuses the probe with a modern error, which is no reason to fall back",
  needs = { "dual-era" },
  added = 1,
  checks = { "lifecycle:discover:no-fallback-on-modern-error" },
  cases = {
    ["header-mismatch"] = { reply = rpc.error(protocol.HEADER_MISMATCH), transport = "http" },
    ["missing-capability"] = {
      reply = rpc.error(
        protocol.MISSING_CAPABILITY,
        { data = { requiredCapabilities = { elicitation = {} } } }
      ),
    },
  },
  run = function(t, case)
    local server = t:server { era = "dual" }
    server:on(negotiation.modern, function(call)
      if call.http and t:catalogue_has(3) then
        call.http.headers["Content-Type"] = "application/json; charset=utf-8"
      end
      case.reply(call)
    end)

    negotiation.first_use(t, server)

    t:check(
      "lifecycle:discover:no-fallback-on-modern-error",
      negotiation.probe(t, server),
      server:received("initialize")[1]
    ):never(negotiation.since_probe(server), "initialize")
  end,
}
