local credentials = require("peers.oauth.credentials")
local crypto = require("native.crypto")
local jwt = require("peers.oauth.jwt")
local oauth = require("scenarios.lib.oauth")

return scenario {
  title = "A client that acts for itself has a private key",
  since = "2025-11-25",
  transport = "http",
  needs = { "oauth-private-key-jwt" },
  official = { "auth/client-credentials-jwt" },
  checks = { "auth:client-credentials:signed-jwt" },
  run = function(t)
    if t.by_hand then
      t:skip("needs a driver, to hand the client its key")
    end
    local key, id = crypto.new_key("ES256"), oauth.CLIENT.client_id
    local client = { client_id = id, public_key = jwt.public_key(key) }
    local flow = oauth.play(t, {
      issuer = { clients = { client }, methods = { "private_key_jwt" } },
      credentials = {
        grant = "client_credentials",
        client_id = id,
        private_key_pem = key,
        signing_algorithm = "ES256",
      },
    })

    local request = oauth.token_request(t, flow)
    local flaw = credentials.flaw_in_assertion(request, flow.issuer, client)
    t:check("auth:client-credentials:signed-jwt", request)
      :equal(request.params.grant_type, "client_credentials", "grant_type")
      :that(not flaw, "a current assertion by the client, about itself, for this issuer", flaw)
      :succeeded(flow, "authorization")
  end,
}
