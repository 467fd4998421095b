local protected = require("scenarios.lib.protected")

return scenario {
  title = "A session that was begun with a token goes on without it",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:validation:every-request" },
  run = function(t)
    local prober, refusals = protected.probe(t)
    if not prober.authorization then
      t:skip("needs credentials, to begin a session: see --header and --issuer")
    elseif not prober.client.session_id then
      t:not_applicable("the server has no sessions")
    elseif refusals[1].probe.method ~= "initialize" then
      t:not_applicable("the server begins sessions with no token")
    end
    t:control(prober:control({ method = "ping" }))

    local probes = { { method = "ping" }, table.unpack(prober:probes(), 2) }
    table.move({ { verb = "GET" }, { verb = "DELETE" } }, 1, 2, #probes + 1, probes)
    for _, probe in ipairs(probes) do
      local answer = prober:bare(probe)
      protected.check_refused(t, "auth:validation:every-request", answer)
    end
  end,
}
