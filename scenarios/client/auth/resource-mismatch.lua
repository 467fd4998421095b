local oauth = require("scenarios.lib.oauth")

---@param from string
---@param to string
---@return FlowOptions
local function respelled(from, to)
  local function metadata(document)
    document.resource = document.resource:gsub(from, to)
  end
  return { resource = { metadata = metadata } }
end

local ELSEWHERE = respelled("//[^/]+", "//other.invalid").resource

local OTHERS = {
  ["metadata for another host, at the well-known address"] = {
    resource = values.merge(ELSEWHERE, { pointer = false }),
  },
  ["metadata for another host, at the root's well-known address"] = {
    resource = values.merge(ELSEWHERE, { pointer = false, path = "" }),
  },
  ["metadata for another path"] = respelled("/mcp$", "/other"),
  ["metadata for a longer name"] = respelled("$", "-other"),
  ["metadata for another scheme"] = respelled("^http", "https"),
}

return scenario {
  title = "The resource metadata describes some other resource",
  since = "2025-06-18",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:discovery:resource-must-match" },
  cases = {
    ["other-origin"] = { official = { "auth/resource-mismatch" } },
    ["path-prefix"] = { path = "/mc", others = OTHERS },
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
    oauth.further_refusals(
      t,
      "auth:discovery:resource-must-match",
      case.others or {},
      "register",
      "authorize"
    )
  end,
}
