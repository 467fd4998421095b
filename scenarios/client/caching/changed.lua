local caches = require("scenarios.lib.caches")
local further = require("scenarios.lib.further")
local pages = require("scenarios.lib.pages")
local work = require("scenarios.lib.work")

local INVALIDATES, KINDS = "caching:notification:invalidates", { "tools", "prompts", "resources" }
local ROUNDS = 3
local FIRST, SECOND = { ttl_ms = caches.LONG_MS }, { ttl_ms = caches.LONG_MS, cursor = "second" }

---@param t Context
---@param server Server
---@param connection Command
---@param filter table
---@param round integer the cache has been through a change in each round before
---@param asked table<string, any[]> the cursors of each listing, as the first round saw them
local function play_round(t, server, connection, filter, round, asked)
  -- A change to the list of resources may drop their contents too, so the last round announces none.
  local counts, kinds = {}, round < ROUNDS and KINDS or {}
  local subscription = t:control(connection:listen(filter))
  for _, kind in ipairs(kinds) do
    t:control((pages.gather(connection, kind .. "/list")))
    asked[kind] = asked[kind] or pages.cursors(server, kind .. "/list")
    counts[kind] = #server:received(kind .. "/list")
  end
  local listens = server:received("subscriptions/listen")
  local listen = t:arrived(listens[round == 1 and 1 or #listens])
  local is_watched = listen:wants("notifications/resources/updated", caches.READ)
    and connection:try("resources/read", caches.READ).ok
  local reads = #server:received("resources/read")

  for _, kind in ipairs(kinds) do
    server:publish(("notifications/%s/list_changed"):format(kind))
  end
  server:publish("notifications/resources/updated", caches.READ)
  -- Once the application has heard of the stream's end, the client has read all that was on it.
  listen:result()
  if not subscription:ending() then
    t:skip("needs a driver that reports the end of a subscription")
  end

  for _, kind in ipairs(kinds) do
    local method = kind .. "/list"
    local check = t:check(INVALIDATES, (pages.gather(connection, method)))
    local again = pages.cursors(server, method, counts[kind])
    for _, cursor in ipairs(asked[kind]) do
      local page = cursor == json.null and "first" or "second"
      check:that(
        values.has(again, cursor),
        ("%s reaches the server again, for its %s page"):format(method, page),
        "no request"
      )
    end
  end
  -- The client may have read it again by itself.
  if is_watched and not server:received("resources/read")[reads + 1] then
    caches.check_fetched(t:check(INVALIDATES), server, connection, "resources/read", caches.READ)
  end
end

return scenario {
  title = "Listings and a resource that would stay fresh for long are announced to have changed",
  needs = { "listen" },
  checks = { INVALIDATES },
  circumstances = { except = { "used", "later-page", "retry" } },
  run = function(t)
    local server, filter, asked, goes_further = t:server(), {}, {}, t:catalogue_has(3)
    for _, kind in ipairs(KINDS) do
      pages.serve(server, kind .. "/list", { FIRST, goes_further and SECOND or nil })
      filter[kind .. "ListChanged"] = true
    end
    server:on("resources/read", work.with_members({ ttlMs = caches.LONG_MS }))
    filter.resourceSubscriptions = goes_further and { caches.READ.uri } or nil
    caches.demand_driver(t)
    local connection = work.begin_listening(t, server)
    for round = 1, further.is_due(t) and ROUNDS or 1 do
      play_round(t, server, connection, filter, round, asked)
    end
  end,
}
