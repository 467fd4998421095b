local protected = require("scenarios.lib.protected")
local url = require("harness.lua.core.url")

return scenario {
  title = "A token's audience has its scheme and host in upper case",
  since = "2025-06-18",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:resource:accepts-upper-case" },
  run = function(t)
    local mint = protected.minter(t)
    local prober, refusals = protected.probe(t)
    local audience, probe = assert(t.job.issuer).claims.aud, refusals[1].probe
    if not url.parse(audience) then
      t:skip("needs a server whose audience is a URL")
    end
    t:control(prober:bearing(probe, mint(), "a valid token"))

    local shouted = audience:gsub("^[^/]*//[^/]*", string.upper)
    t:check("auth:resource:accepts-upper-case")
      :succeeded(prober:bearing(probe, mint({ aud = shouted }), "a token for " .. shouted))
  end,
}
