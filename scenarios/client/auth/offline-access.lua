local oauth = require("scenarios.lib.oauth")

return scenario {
  title = "The issuer lists offline_access, or does not",
  transport = "http",
  needs = { "oauth" },
  cases = {
    listed = { supported = { "files:read", "offline_access" }, official = { "auth/offline-access-scope" } },
    unlisted = { supported = { "files:read" }, official = { "auth/offline-access-not-supported" } },
  },
  run = function(t, case)
    local flow = oauth.attempt(t, {
      issuer = { metadata = { scopes_supported = case.supported } },
      resource = { metadata = { scopes_supported = { "files:read" } } },
    })

    oauth.reached(t, flow, "authorize")
  end,
}
