local oauth = require("scenarios.lib.oauth")

local ELSEWHERE = "/oauth/documents/resource.json"

return scenario {
  title = "The challenge gives an address for the resource metadata that is not a well-known one",
  since = "2025-06-18",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:discovery:follows-challenge" },
  run = function(t)
    local flow = oauth.attempt(t, { resource = { metadata_at = ELSEWHERE } })

    local challenged = oauth.reached(t, flow, "mcp")
    local lookup = values.filter(flow.resource.visits, function(visit)
      return visit.seq > challenged.seq and visit.endpoint ~= "mcp"
    end)[1]
    t:check("auth:discovery:follows-challenge", flow)
      :equal(values.get(lookup, "path"), ELSEWHERE, "the first lookup after the challenge")
      :succeeded(flow)
  end,
}
