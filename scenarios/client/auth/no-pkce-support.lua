local oauth = require("scenarios.lib.oauth")

return scenario {
  title = "The issuer's metadata does not say that it supports PKCE",
  since = "2025-11-25",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:pkce:support-verified" },
  cases = { oauth = { place = 1 }, openid = { place = 2 } },
  run = function(t, case)
    local control = { metadata_at = case.place }
    local bent = values.merge(control, { metadata = { code_challenge_methods_supported = false } })
    local flow = oauth.refusal(t, "metadata", { issuer = bent }, { issuer = control })

    oauth.stays_away(t:check("auth:pkce:support-verified", flow:first("authorize")), flow, "authorize")
  end,
}
