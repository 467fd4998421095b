local Prober = require("peers.oauth.prober")
local lookup = require("peers.oauth.lookup")
local resource_urls = require("harness.lua.mcp.oauth.resource_urls")
local url = require("harness.lua.core.url")

return scenario {
  title = "The authorization server's metadata is looked up at the server's own origin",
  since = "2025-03-26",
  through = "2025-03-26",
  transport = "http",
  needs = { "oauth" },
  checks = { "auth:metadata:at-base-url" },
  run = function(t)
    local origin = assert(url.parse(t.job.url)).origin
    local found = lookup.document(Prober.outside(t), resource_urls.of_issuer_metadata(origin)[1])

    if found.withheld then
      t:skip(("the metadata is on another origin, which needs --allow-origin %s"):format(found.withheld))
    end
    local endpoint = values.get(found.document, "token_endpoint")
    t:check("auth:metadata:at-base-url", found.answer)
      :that(found.document, "a JSON object, with status 200", assert(found.answer):describe())
      :value(url.parse(endpoint), "a URL", "token_endpoint", endpoint)
  end,
}
