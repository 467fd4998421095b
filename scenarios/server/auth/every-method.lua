local Prober = require("peers.oauth.prober")
local probes = require("scenarios.lib.probes")
local protected = require("scenarios.lib.protected")

local ID = "auth:validation:every-method"

return scenario {
  title = "Each kind of request that was served is made again with no token",
  since = "2025-03-26",
  transport = "http",
  needs = { "oauth" },
  added = 3,
  circumstances = false,
  checks = { ID },
  run = function(t)
    if not Prober.outside(t).authorization then
      t:skip("needs credentials, to learn what is served: see --header and --issuer")
    end
    local prober = protected.prober(t)
    if prober:bare(prober:probes()[1]).status ~= 401 then
      t:not_applicable("the server lets anyone connect")
    end

    probes.each(t, function(_, request)
      protected.check_refused(t, ID, prober:bare(request --[[@as Probe]]))
    end, prober.client)
    if protocol.is_modern(t.revision) then
      local params = { notifications = { toolsListChanged = true } }
      protected.check_refused(t, ID, prober:bare({ method = "subscriptions/listen", params = params }))
    end
  end,
}
