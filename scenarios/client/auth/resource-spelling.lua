local oauth = require("scenarios.lib.oauth")

return scenario {
  title = "The resource metadata spells the server's identifier in another legal way",
  since = "2025-06-18",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:resource:accepts-upper-case" },
  cases = {
    ["no-path"] = { resource = { path = "" } },
    ["upper-case"] = {
      resource = {
        metadata = function(document)
          document.resource = document.resource:gsub("^http://[^/]*", string.upper)
        end,
      },
    },
  },
  run = function(t, case)
    local flow = oauth.attempt(t, { resource = case.resource })

    if case.resource.metadata then
      t:check("auth:resource:accepts-upper-case", flow):succeeded(flow, "authorization")
    else
      oauth.reached(t, flow, "authorize")
    end
  end,
}
