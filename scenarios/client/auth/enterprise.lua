local Issuer = require("peers.oauth.issuer")
local crypto = require("native.crypto")
local oauth = require("scenarios.lib.oauth")
local resource_urls = require("harness.lua.mcp.oauth.resource_urls")

local GRANT, TYPE = "urn:ietf:params:oauth:grant-type:", "urn:ietf:params:oauth:token-type:"

---An identity provider that gives a grant to whoever asks. A client may check its claims.
---@param t Context
---@return Issuer provider
---@return table<string, boolean> grants those given so far
local function identity_provider(t)
  local provider = Issuer.new(t.recorder, { key = crypto.new_key("ES256") }):listen()
  local grants = {}
  provider:on("token", function(visit)
    local asked = visit.params
    local claims = {
      aud = asked.audience,
      resource = asked.resource,
      scope = asked.scope,
      client_id = oauth.CLIENT.client_id,
    }
    local grant = provider:sign(claims, { typ = "oauth-id-jag+jwt" })
    grants[grant] = true
    visit:answer(200, { access_token = grant, issued_token_type = TYPE .. "id-jag", token_type = "N_A" })
  end)
  return provider, grants
end

return scenario {
  title = "The user has signed in with an enterprise's identity provider",
  since = "2025-11-25",
  transport = "http",
  needs = { "oauth-enterprise" },
  official = { "auth/enterprise-managed-authorization" },
  checks = { "auth:enterprise:exchanges-identity" },
  run = function(t)
    if t.by_hand then
      t:skip("needs a driver, to hand the client the user's ID token")
    end
    local provider, grants = identity_provider(t)
    local identity = provider:sign({ aud = "mcpspar-at-provider" }, { typ = "JWT" })
    local flow = oauth.play(t, {
      issuer = {
        clients = { oauth.CLIENT },
        methods = { "client_secret_basic" },
        metadata = {
          authorization_grant_profiles_supported = { "urn:ietf:params:oauth:grant-profile:id-jag" },
        },
      },
      credentials = values.merge(oauth.CLIENT, {
        grant = "enterprise",
        idp_client_id = "mcpspar-at-provider",
        idp_id_token = identity,
        idp_issuer = provider.url,
        idp_token_endpoint = provider:address_of("token"),
      }),
    })

    local redemption = oauth.token_request(t, flow)
    local exchange = flow:visits("token", provider)[1]
    local asked = values.get(exchange, "params") or {}
    t:check("auth:enterprise:exchanges-identity", redemption, exchange)
      :equal(asked.grant_type, GRANT .. "token-exchange", "the exchange's grant_type")
      :equal(asked.requested_token_type, TYPE .. "id-jag", "requested_token_type")
      :equal(asked.subject_token_type, TYPE .. "id_token", "subject_token_type")
      :that(asked.subject_token == identity, "the ID token as subject_token", "something else")
      :equal(asked.audience, flow.issuer.url, "audience")
      :value(
        resource_urls.covers(asked.resource, flow.resource:identifier()),
        "the server",
        "resource",
        asked.resource
      )
      :equal(redemption.params.grant_type, GRANT .. "jwt-bearer", "grant_type")
      :that(grants[redemption.params.assertion], "the provider's grant as the assertion", "something else")
      :succeeded(flow, "authorization")
  end,
}
