local oauth = require("scenarios.lib.oauth")

local ELSEWHERE = "/oauth/documents/resource.json"

return scenario {
  title = "The challenge gives an address for the resource metadata that is not a well-known one",
  since = "2025-06-18",
  transport = "http",
  needs = { "oauth" },
  run = function(t)
    local flow = oauth.attempt(t, { resource = { metadata_at = ELSEWHERE } })

    t:check("auth:discovery:follows-challenge", flow):starts_with(flow:paths(), { ELSEWHERE }):succeeded(flow)
  end,
}
