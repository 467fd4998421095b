local oauth = require("scenarios.lib.oauth")

return scenario {
  title = "The client was registered beforehand",
  since = "2025-11-25",
  transport = "http",
  needs = { "oauth-pre-registered" },
  checks = { "auth:registration:pre-registered", "auth:registration:priority" },
  cases = {
    ["only-way"] = { metadata = { registration_endpoint = false }, official = { "auth/pre-registration" } },
    ["among-others"] = { metadata = { client_id_metadata_document_supported = true }, has_choice = true },
  },
  run = function(t, case)
    local issuer =
      { clients = { oauth.CLIENT }, methods = { "client_secret_basic" }, metadata = case.metadata }
    -- RFC 8414 makes client_secret_basic the method of an issuer that names none.
    if case.has_choice and t:catalogue_has(3) and not t.served then
      issuer.metadata = values.merge(case.metadata, { token_endpoint_auth_methods_supported = false })
    end
    local flow = oauth.attempt(t, { issuer = issuer, credentials = oauth.CLIENT })

    local id = values.get(flow:first("authorize"), "params", "client_id")
    local check =
      t:check(case.has_choice and "auth:registration:priority" or "auth:registration:pre-registered")
    oauth
      .stays_away(check, flow, "register")
      :succeeded(flow, "authorization")
      :equal(id, oauth.CLIENT.client_id, "client_id")
  end,
}
