local caches = require("scenarios.lib.caches")
local event_loop = require("native.io")
local further = require("scenarios.lib.further")
local work = require("scenarios.lib.work")

local STALE = "caching:ttl:stale-is-refetched"
local REQUESTS = { { "tools/list" }, { "prompts/list" }, { "resources/read", caches.READ } }
local FURTHER_REQUESTS = { { "resources/list" }, { "resources/templates/list" } }
local USES_PER_TTL = 10

---Using a result does not keep it fresh. It is used for twice its ttlMs.
---@param t Context
---@param server Server
---@param connection Command
---@param ttl_ms integer
local function use_until_stale(t, server, connection, ttl_ms)
  local asked, began = #server:received("resources/read"), event_loop.now()
  local is_last
  repeat
    t:pause(ttl_ms / USES_PER_TTL)
    is_last = event_loop.now() - began > 2 * ttl_ms
    -- The time has to pass for the other results too, though a client may cache no reads.
    if not server:received("resources/read")[asked + 1] then
      connection:request("resources/read", caches.READ)
    end
  until is_last
  t:check(STALE):that(
    server:received("resources/read")[asked + 1],
    ("resources/read reaches the server again after %d ms"):format(ttl_ms),
    ("no request in %.0f ms of use"):format(event_loop.now() - began)
  )
end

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
    local goes_further = further.is_due(t) and (case.ttl or -1) >= 0
    local requests = values.join(REQUESTS, goes_further and FURTHER_REQUESTS)
    -- With no change notifications on offer, a client has nothing else to go by.
    local server = t:server { era = case.era, capabilities = { tools = {}, prompts = {}, resources = {} } }
    for _, request in ipairs(requests) do
      server:on(request[1], rpc.deliberate(work.with_members({ ttlMs = case.ttl })))
    end
    caches.demand_driver(t)
    -- A client that lists as it connects may refuse there.
    local connection = t.subject:connect(server)
    if case.ttl ~= false then
      t:control(connection)
    end

    for _, request in ipairs(requests) do
      local first = connection:request(table.unpack(request))
      t:arrived(server:received(request[1])[1])
      if case.ttl == false and not first.ok then
        t:skip("the client refuses a result without ttlMs from a server of this revision, as it may")
      end
      t:check(STALE):succeeded(first, request[1])
    end
    if case.ttl and case.ttl > 0 then
      if goes_further then
        use_until_stale(t, server, connection, case.ttl)
        requests = values.filter(requests, function(request)
          return request[1] ~= "resources/read"
        end)
      else
        t:pause(2 * case.ttl)
      end
    end
    for _, request in ipairs(requests) do
      caches.check_fetched(t:check(STALE), server, connection, table.unpack(request))
    end
  end,
}
