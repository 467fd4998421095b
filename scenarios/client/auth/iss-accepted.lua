local oauth = require("scenarios.lib.oauth")

local UNPROMISED = { authorization_response_iss_parameter_supported = false }

return scenario {
  title = "The issuer does not promise iss",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:iss:proceeds" },
  cases = {
    absent = { redirect = { iss = false }, official = { "auth/iss-not-advertised" } },
    right = {},
  },
  run = function(t, case)
    local flow = oauth.attempt(t, { issuer = { metadata = UNPROMISED, redirect = case.redirect } })

    oauth.reached(t, flow, "authorize")
    t:check("auth:iss:proceeds", flow):succeeded(flow, "authorization")
  end,
}
