local caches = require("scenarios.lib.caches")
local work = require("scenarios.lib.work")

return scenario {
  title = "Two users of one process ask for private results that stay fresh for long",
  transport = "http",
  checks = { "caching:scope:private-not-shared" },
  -- The wire does not tell the two users apart, so a request that one keeps open would clash with the other's.
  circumstances = { except = { "used", "later-page", "retry", "subscribed", "overlapping" } },
  run = function(t)
    local server = t:server()
    server:on("*", work.with_members({ ttlMs = caches.LONG_MS, cacheScope = "private" }))
    caches.demand_driver(t)
    local function connect_as(user)
      return t:control(
        t.subject:connect(server, { headers = { Authorization = "Bearer token-of-" .. user } })
      )
    end
    local alice = connect_as("alice")
    t:control(alice:request("resources/read", caches.READ))
    t:control(alice:request("prompts/list"))

    local bob = connect_as("bob")

    local check = t:check("caching:scope:private-not-shared")
    caches.check_fetched(check, server, bob, "resources/read", caches.READ)
    check:cite(bob:request("prompts/list"))
    -- A client may have listed by itself, for either user, so it is the credentials that tell.
    local of_bob = server:received(function(call)
      return call.method == "prompts/list" and call.headers.authorization == "Bearer token-of-bob"
    end)
    check:that(of_bob[1], "prompts/list reaches the server for the second user", "no such request")
  end,
}
