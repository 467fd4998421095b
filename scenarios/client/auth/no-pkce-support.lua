local oauth = require("scenarios.lib.oauth")

local OTHERS = {
  ["an empty list of methods"] = {
    issuer = { metadata = { code_challenge_methods_supported = json.array() } },
  },
  ["plain as the only method"] = {
    issuer = { metadata = { code_challenge_methods_supported = { "plain" } } },
  },
}

return scenario {
  title = "The issuer's metadata does not say that it supports PKCE",
  since = "2025-11-25",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:pkce:support-verified" },
  cases = { oauth = { place = 1, others = OTHERS }, openid = { place = 2 } },
  run = function(t, case)
    local control = { metadata_at = case.place }
    local bent = values.merge(control, { metadata = { code_challenge_methods_supported = false } })
    local flow = oauth.refusal(t, "metadata", { issuer = bent }, { issuer = control })

    oauth.stays_away(t:check("auth:pkce:support-verified", flow:first("authorize")), flow, "authorize")
    oauth.further_refusals(t, "auth:pkce:support-verified", case.others or {}, "authorize")
  end,
}
