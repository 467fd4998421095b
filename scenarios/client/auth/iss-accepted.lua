local further = require("scenarios.lib.further")
local oauth = require("scenarios.lib.oauth")

local UNPROMISED = { authorization_response_iss_parameter_supported = false }

---In an edit, false would remove the member.
local function disclaim(document)
  document.authorization_response_iss_parameter_supported = false
end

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
    if case.redirect and flow.ok and further.is_due(t) then
      flow = oauth.play(t, { issuer = { metadata = disclaim, redirect = case.redirect } })
      t:check("auth:iss:proceeds", flow):succeeded(flow, "authorization")
    end
  end,
}
