local oauth = require("scenarios.lib.oauth")

return scenario {
  title = "A client with no credentials finds the issuer, registers, authorizes and does its work",
  since = "2025-06-18",
  transport = "http",
  needs = { "oauth" },
  official = { "auth/metadata-default", "auth/iss-supported" },
  checks = {
    "auth:challenge:understood",
    "auth:discovery:reads-issuer-metadata",
    "auth:discovery:uses-resource-metadata",
    "auth:iss:proceeds",
    "auth:registration:dynamic",
  },
  run = function(t)
    local flow = oauth.play(t)

    oauth.reached(t, flow, "mcp")
    t:check("auth:challenge:understood", flow):that(flow:paths()[1], "a search for metadata", flow:describe())
    if flow:paths()[1] then
      t:check("auth:discovery:uses-resource-metadata", flow)
        :that(flow:first("resource-metadata"), "a request for the resource metadata", flow:describe())
        :that(flow:paths(flow.issuer)[1], "a request to the issuer that it names", flow:describe())
    end
    if flow:paths(flow.issuer)[1] then
      t:check("auth:discovery:reads-issuer-metadata", flow)
        :that(flow:first("metadata"), "a request for the issuer's metadata", flow:describe())
        :never(flow:paths(flow.issuer), "/register")
        :never(flow:paths(flow.issuer), "/authorize")
    end
    if flow:first("metadata") then
      t:check("auth:registration:dynamic", flow)
        :that(flow:first("register"), "a registration", flow:describe())
    end
    t:control(flow)
    t:check("auth:iss:proceeds", flow):succeeded(flow)
  end,
}
