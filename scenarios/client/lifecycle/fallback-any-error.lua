local negotiation = require("scenarios.lib.negotiation")

return scenario {
  title = "A legacy server refuses discovery with a code of its own choosing",
  needs = { "dual-era" },
  transport = "stdio",
  added = 1,
  checks = { "lifecycle:discover:fallback-any-error" },
  cases = {
    ["server-error"] = { code = -32000 },
    ["not-initialized"] = { code = -32002 },
    ["internal-error"] = { code = -32603 },
    ["application-error"] = { code = 1 },
  },
  run = function(t, case)
    local server = t:server { era = "legacy" }
    server:on(negotiation.modern, rpc.error(case.code))

    negotiation.first_use(t, server)

    t:check("lifecycle:discover:fallback-any-error")
      :in_order(server:methods(), { negotiation.probe(t, server).method, "initialize" })
  end,
}
