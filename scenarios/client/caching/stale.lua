local caches = require("scenarios.lib.caches")

local STALE = "caching:ttl:stale-is-refetched"
local REQUESTS = { { "tools/list" }, { "prompts/list" }, { "resources/read", caches.READ } }

return scenario {
  title = "Results are asked for again when they are stale",
  checks = { "caching:ttl:stale-is-refetched" },
  cases = {
    zero = { ttl = 0 },
    expired = { ttl = 20 },
    negative = { ttl = -caches.LONG_MS },
    absent = { ttl = false },
    ["older-server"] = { era = "legacy", needs = { "dual-era" } },
  },
  circumstances = { except = { "used", "later-page", "retry" } },
  run = function(t, case)
    -- With no change notifications on offer, a client has nothing else to go by.
    local server = t:server { era = case.era, capabilities = { tools = {}, prompts = {}, resources = {} } }
    for _, request in ipairs(REQUESTS) do
      server:on(request[1], rpc.deliberate(caches.hinting({ ttlMs = case.ttl })))
    end
    caches.demand_driver(t)
    -- A client that lists as it connects may refuse there.
    local connection = t.subject:connect(server)
    if case.ttl ~= false then
      t:control(connection)
    end

    for _, request in ipairs(REQUESTS) do
      local first = connection:request(table.unpack(request))
      t:arrived(server:received(request[1])[1])
      if case.ttl == false and not first.ok then
        t:skip("the client refuses a result without ttlMs from a server of this revision, as it may")
      end
      t:check(STALE):succeeded(first, request[1])
    end
    if case.ttl and case.ttl > 0 then
      t:pause(2 * case.ttl)
    end
    for _, request in ipairs(REQUESTS) do
      caches.check_fetched(t:check(STALE), server, connection, table.unpack(request))
    end
  end,
}
