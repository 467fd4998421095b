local oauth = require("scenarios.lib.oauth")

local OTHERS = {
  ["metadata with no issuer"] = { issuer = { metadata = { issuer = false } } },
  ["OpenID metadata of another issuer"] = {
    issuer = { metadata_at = 2, metadata = { issuer = "urn:mcpspar:other" } },
  },
}

return scenario {
  title = "The issuer's metadata names another issuer",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:discovery:issuer-must-match" },
  cases = {
    ["other-origin"] = { official = { "auth/metadata-issuer-mismatch" } },
    ["other-path"] = { suffix = "/tenant", others = OTHERS },
    ["trailing-slash"] = { suffix = "/" },
  },
  run = function(t, case)
    local flow = oauth.refusal(t, "metadata", {
      prepare = function(flow)
        local claimed = case.suffix and flow.issuer.url .. case.suffix or flow:add_issuer().url
        flow.issuer.metadata, flow.issuer.redirect = { issuer = claimed }, { iss = claimed }
      end,
    })

    oauth.stays_away(t:check("auth:discovery:issuer-must-match"), flow, "register", "authorize", "token")
    oauth.further_refusals(t, "auth:discovery:issuer-must-match", case.others or {}, "register", "authorize")
  end,
}
