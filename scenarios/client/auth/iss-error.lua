local oauth = require("scenarios.lib.oauth")

local MARK = "planted"

return scenario {
  title = "An error response comes back with another issuer's iss",
  transport = "http",
  needs = { "oauth", "oauth-callback" },
  checks = { "auth:iss:hides-foreign-error" },
  run = function(t)
    local flow = oauth.refusal(t, "authorize", {
      prepare = function(flow)
        local other = flow:add_issuer()
        flow.issuer.redirect = {
          iss = other.url,
          code = false,
          error = MARK .. "_error",
          error_description = "A " .. MARK .. " description",
          error_uri = other.origin .. "/" .. MARK,
        }
      end,
    })

    local told = flow.outcome.error
    t:check("auth:iss:hides-foreign-error", flow)
      :failed(flow.outcome)
      :value(
        not values.show(told, math.huge):find(MARK, 1, true),
        "nothing of that response",
        "the error",
        told
      )
      :never(flow:paths(flow.issuers[2]), "/" .. MARK)
  end,
}
