local probes = require("scenarios.lib.probes")
local walks = require("scenarios.lib.walks")

return scenario {
  title = "Each kind of result that may be cached is fetched, with all its pages",
  since = "2024-11-05",
  official = { "caching" },
  checks = {
    "caching:hints:one-scope-for-all-pages",
    "caching:hints:present",
    "caching:hints:ttl-not-negative",
    "caching:hints:valid-if-early",
  },
  run = function(t)
    probes.each(t, function(client, request, control)
      if values.get(control.result, "nextCursor") then
        walks.follow(client, request.method)
      end
    end)
  end,
}
