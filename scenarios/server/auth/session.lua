local further = require("scenarios.lib.further")
local protected = require("scenarios.lib.protected")

local NO_REQUESTS = {
  { message = { jsonrpc = "2.0", method = "notifications/cancelled", params = { requestId = "mcpspar" } } },
  { message = { jsonrpc = "2.0", id = "mcpspar", result = {} } },
}

return scenario {
  title = "A session that was begun with a token goes on without it",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:challenge:on-refusal", "auth:validation:every-request" },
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
    for _, list in ipairs({ probes, further.cases(t, NO_REQUESTS), { { verb = "GET" }, { verb = "DELETE" } } }) do
      for _, probe in ipairs(list) do
        local answer = prober:bare(probe)
        protected.check_refused(t, "auth:validation:every-request", answer)
        if answer.status == 401 and refusals[1].challenge and t:catalogue_has(3) then
          protected.check_challenged(t, answer)
        end
      end
    end
  end,
}
