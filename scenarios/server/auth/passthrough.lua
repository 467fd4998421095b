local Issuer = require("peers.oauth.issuer")
local Prober = require("peers.oauth.prober")
local challenge = require("harness.lua.mcp.oauth.challenge")
local url = require("harness.lua.core.url")

return scenario {
  title = "A tool makes a request upstream, where mcpspar listens",
  since = "2025-06-18",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:validation:no-passthrough" },
  run = function(t)
    local token = challenge.token_in(Prober.outside(t).authorization)
      or t:skip("needs a token: see --header and --issuer")
    ---@cast token string
    local name = t:fixture("test_upstream_request")
    if not url.is_loopback(t.job.url) then
      t:skip("needs a server on this machine, which can reach mcpspar's listener")
    end
    local upstream = Issuer.new(t.recorder):listen()

    t:control(
      t:client():request("tools/call", { name = name, arguments = { url = upstream:address_of("jwks") } })
    )

    local visit = upstream.visits[1] or t:skip("needs a test_upstream_request that fetches its url")
    t:check("auth:validation:no-passthrough", visit)
      :that(not visit:reveals(token), "nothing of the client's token", "it is there")
  end,
}
