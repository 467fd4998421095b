local oauth = require("scenarios.lib.oauth")
local url = require("harness.lua.core.url")

return scenario {
  title = "The issuer takes client ID metadata documents, and dynamic registration too",
  since = "2025-11-25",
  transport = "http",
  needs = { "oauth-client-metadata" },
  official = { "auth/basic-cimd" },
  checks = { "auth:registration:metadata-document", "auth:registration:priority" },
  run = function(t)
    local flow =
      oauth.attempt(t, { issuer = { metadata = { client_id_metadata_document_supported = true } } })

    local request = oauth.reached(t, flow, "authorize")
    local id = request.params.client_id
    t:check("auth:registration:metadata-document", request)
      :value(url.parse(id), "the URL of the client's document", "client_id", id)
      :succeeded(flow)
    oauth.stays_away(t:check("auth:registration:priority"), flow, "register")
  end,
}
