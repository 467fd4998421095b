local Flow = require("peers.oauth.flow")
local caches = require("scenarios.lib.caches")
local oauth = require("scenarios.lib.oauth")
local work = require("scenarios.lib.work")

local ID = "caching:scope:private-not-shared"

return scenario {
  title = "A private result is still fresh when the user has had to sign in again, perhaps as another",
  transport = "http",
  needs = { "oauth" },
  added = 3,
  circumstances = false,
  checks = { ID },
  run = function(t)
    caches.demand_driver(t)
    local flow = Flow.new(t, { issuer = { tokens = { refresh_token = false } } })
    flow.server:on("resources/read", work.with_members({ ttlMs = caches.LONG_MS, cacheScope = "private" }))
    local connection = work.begin(t, flow.server, { credentials = flow.credentials })
    t:control(connection:request("resources/read", caches.READ))

    flow.issuer:revoke()
    flow.outcome = work.call(connection)

    if not (flow.outcome.ok and flow:visits("authorize")[2]) then
      t:skip("needs a client that authorizes again; the call ended in " .. flow.outcome:describe())
    end
    caches.check_fetched(t:check(ID), flow.server, connection, "resources/read", caches.READ)
    connection:close()
    oauth.audit(t, flow)
  end,
}
