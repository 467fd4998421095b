local oauth = require("scenarios.lib.oauth")

local RESOURCE = "/.well-known/oauth-protected-resource"
local OAUTH, OPENID = "/.well-known/oauth-authorization-server", "/.well-known/openid-configuration"

return scenario {
  title = "The documents are at only one of the places where a client has to look",
  since = "2025-11-25",
  transport = "http",
  needs = { "oauth" },
  checks = {
    "auth:discovery:issuer-url-order",
    "auth:discovery:reads-issuer-metadata",
    "auth:discovery:well-known-order",
  },
  cases = {
    openid = {
      resource = { pointer = false },
      resource_order = { RESOURCE .. "/mcp" },
      issuer = { metadata_at = 2 },
      issuer_order = { OAUTH, OPENID },
      official = { "auth/metadata-var1" },
    },
    ["root-and-tenant"] = {
      resource = { pointer = false, path = "" },
      resource_order = { RESOURCE .. "/mcp", RESOURCE },
      issuer = { path = "/tenant" },
      issuer_order = { OAUTH .. "/tenant" },
      official = { "auth/metadata-var2" },
    },
    ["openid-inserted"] = {
      issuer = { path = "/tenant", metadata_at = 2 },
      issuer_order = { OAUTH .. "/tenant", OPENID .. "/tenant" },
    },
    ["openid-appended"] = {
      resource = { metadata_at = "/oauth/documents/resource.json" },
      issuer = { path = "/tenant", metadata_at = 3 },
      issuer_order = { OAUTH .. "/tenant", OPENID .. "/tenant", "/tenant" .. OPENID },
      official = { "auth/metadata-var3" },
    },
  },
  run = function(t, case)
    local flow = oauth.attempt(t, { resource = case.resource, issuer = case.issuer })

    if case.resource_order then
      -- A client may look once before its first request, and again after the challenge.
      local tried = {}
      for _, path in ipairs(flow:paths()) do
        tried[#tried + 1] = not values.has(tried, path) and path or nil
      end
      t:check("auth:discovery:well-known-order", flow):starts_with(tried, case.resource_order)
    end
    if not flow:paths(flow.issuer)[1] then
      t:skip("the client never came to the issuer: " .. flow:describe())
    end
    if flow:first("metadata") then
      t:check("auth:discovery:issuer-url-order", flow):in_order(flow:paths(flow.issuer), case.issuer_order)
    end
    t:check("auth:discovery:reads-issuer-metadata", flow):succeeded(flow, "authorization")
  end,
}
