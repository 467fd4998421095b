local caches = require("scenarios.lib.caches")

local KINDS = { "tools", "prompts", "resources" }

return scenario {
  title = "Listings that would stay fresh for long are announced to have changed",
  needs = { "listen" },
  checks = { "caching:notification:invalidates" },
  circumstances = { except = { "used", "later-page", "retry" } },
  run = function(t)
    local server, filter, asked = t:server(), {}, {}
    for _, kind in ipairs(KINDS) do
      server:on(kind .. "/list", caches.hinting({ ttlMs = caches.LONG_MS }))
      filter[kind .. "ListChanged"] = true
    end
    caches.demand_driver(t)
    local connection = t:control(t.subject:connect(server))
    local subscription = t:control(connection:listen(filter))
    for _, kind in ipairs(KINDS) do
      t:control(connection:request(kind .. "/list"))
      asked[kind] = #server:received(kind .. "/list")
    end

    for _, kind in ipairs(KINDS) do
      server:publish(("notifications/%s/list_changed"):format(kind))
    end
    -- Once the application has heard of the stream's end, the client has read all that was on it.
    t:arrived(server:received("subscriptions/listen")[1]):result()
    if not subscription:ending() then
      t:skip("needs a driver that reports the end of a subscription")
    end

    for _, kind in ipairs(KINDS) do
      local method = kind .. "/list"
      t:check("caching:notification:invalidates", connection:request(method))
        :that(#server:received(method) > asked[kind], method .. " reaches the server again", "no request")
    end
  end,
}
