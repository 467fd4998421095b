local lookup = require("peers.oauth.lookup")
local protected = require("scenarios.lib.protected")

return scenario {
  title = "A server that demands credentials is asked how to get them",
  since = "2025-03-26",
  transport = "http",
  needs = { "protected" },
  checks = { "auth:framework:followed" },
  run = function(t)
    local prober, refusals = protected.probe(t)

    local refusal = refusals[1]
    local is_oauth = refusal.challenge or lookup.resource_metadata(prober, refusal).document
    t:check("auth:framework:followed", refusal):value(
      is_oauth,
      "a Bearer challenge, or resource metadata",
      "WWW-Authenticate",
      refusal.headers["www-authenticate"]
    )
  end,
}
