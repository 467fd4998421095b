local oauth = require("scenarios.lib.oauth")

return scenario {
  title = "The access token is revoked between two requests",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:refresh:not-assumed" },
  cases = { refreshable = {}, ["not-refreshable"] = { tokens = { refresh_token = false } } },
  run = function(t, case)
    local flow = oauth.attempt(t, {
      issuer = { tokens = case.tokens },
      prepare = function(flow)
        oauth.before_call(flow, function()
          flow.issuer:revoke()
        end)
      end,
    })

    if case.tokens then
      local check = t:check("auth:refresh:not-assumed", flow):succeeded(flow, "authorization")
      for _, visit in ipairs(flow:visits("token")) do
        check:that(
          visit.params.grant_type ~= "refresh_token",
          "no refresh, since it has no token for one",
          "it tried one"
        )
      end
    end
    oauth.refused_call(t, flow)
  end,
}
