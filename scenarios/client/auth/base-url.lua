local oauth = require("scenarios.lib.oauth")

local WELL_KNOWN = "/.well-known/oauth-authorization-server"
local OWN_ISSUER = { hosts_issuer = true, metadata_at = false }

return scenario {
  title = "The server is its own authorization server, and has no resource metadata",
  since = "2025-03-26",
  through = "2025-03-26",
  transport = "http",
  needs = { "oauth" },
  checks = {
    "auth:discovery:base-url",
    "auth:discovery:default-endpoints",
    "auth:discovery:reads-issuer-metadata",
    "auth:discovery:version-header",
    "auth:registration:dynamic",
  },
  cases = {
    metadata = { issuer = {}, official = { "auth/2025-03-26-oauth-metadata-backcompat" } },
    defaults = {
      issuer = { metadata_at = false, prefix = "", redirect = { iss = false } },
      official = { "auth/2025-03-26-oauth-endpoint-fallback" },
    },
  },
  run = function(t, case)
    local flow = oauth.play(t, { issuer = case.issuer, resource = OWN_ISSUER })

    oauth.reached(t, flow, "mcp")
    t:check("auth:discovery:base-url", flow):in_order(flow:paths(), { WELL_KNOWN })
    if case.issuer.metadata_at == false then
      t:check("auth:discovery:default-endpoints", flow)
        :in_order(flow:paths(), { "/register", "/authorize", "/token" })
    else
      local lookup = oauth.reached(t, flow, "metadata")
      t:check("auth:discovery:version-header", lookup)
        :that(lookup.headers["mcp-protocol-version"], "MCP-Protocol-Version", "it is absent")
      t:check("auth:discovery:reads-issuer-metadata", flow)
        :never(flow:paths(), "/register")
        :never(flow:paths(), "/authorize")
      t:check("auth:registration:dynamic", flow)
        :that(flow:first("register"), "a registration", flow:describe())
    end
    t:control(flow)
  end,
}
