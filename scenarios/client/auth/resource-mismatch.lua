local oauth = require("scenarios.lib.oauth")

return scenario {
  title = "The resource metadata describes some other resource",
  since = "2025-06-18",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:discovery:resource-must-match" },
  cases = {
    ["other-origin"] = { official = { "auth/resource-mismatch" } },
    ["path-prefix"] = { path = "/mc" },
  },
  run = function(t, case)
    local flow = oauth.refusal(t, "resource-metadata", {
      prepare = function(flow)
        function flow.resource.metadata(document)
          document.resource = case.path and flow.resource.origin .. case.path or flow.issuer.origin .. "/mcp"
        end
      end,
    })

    oauth.stays_away(t:check("auth:discovery:resource-must-match"), flow, "register", "authorize", "token")
  end,
}
