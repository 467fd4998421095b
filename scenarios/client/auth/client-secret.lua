local oauth = require("scenarios.lib.oauth")

return scenario {
  title = "A client that acts for itself has a secret",
  since = "2025-11-25",
  transport = "http",
  needs = { "oauth-client-secret" },
  official = { "auth/client-credentials-basic" },
  checks = { "auth:client-credentials:secret" },
  run = function(t)
    local flow = oauth.play(t, {
      issuer = { clients = { oauth.CLIENT }, methods = { "client_secret_basic" } },
      credentials = values.merge(oauth.CLIENT, { grant = "client_credentials" }),
    })

    local request = oauth.token_request(t, flow)
    oauth
      .stays_away(t:check("auth:client-credentials:secret"), flow, "register", "authorize")
      :equal(request.params.grant_type, "client_credentials", "grant_type")
      :succeeded(flow, "authorization")
  end,
}
