local oauth = require("scenarios.lib.oauth")

return scenario {
  title = "The client's credentials were registered with another issuer than the server's",
  transport = "http",
  needs = { "oauth-pre-registered", "oauth-issuer-binding" },
  checks = { "auth:binding:credentials-stay-with-issuer", "auth:binding:reports-mismatch" },
  run = function(t)
    local issuer = {
      clients = { oauth.CLIENT },
      methods = { "client_secret_basic" },
      metadata = { registration_endpoint = false },
    }
    local control = { issuer = issuer, credentials = oauth.CLIENT }
    local bent = values.merge(control, {
      prepare = function(flow)
        flow.credentials.issuer = flow:add_issuer({ clients = issuer.clients }).url
      end,
    })
    local flow = oauth.refusal(t, "resource-metadata", bent, control)

    local tried = flow:visits("authorize", flow.issuer)[1] or flow:visits("token", flow.issuer)[1]
    t:check("auth:binding:credentials-stay-with-issuer", flow)
      :that(not tried, "no use of the credentials at this issuer", "they were tried")
    t:check("auth:binding:reports-mismatch", flow):failed(flow.outcome)

    local machine =
      values.merge(bent, { credentials = values.merge(oauth.CLIENT, { grant = "client_credentials" }) })
    local others = { ["a secret for another issuer"] = t:has("oauth-client-secret") and machine or nil }
    oauth.further_refusals(t, "auth:binding:credentials-stay-with-issuer", others, "token")
  end,
}
