local caches = require("scenarios.lib.caches")
local further = require("scenarios.lib.further")
local listings = require("harness.lua.mcp.listings")
local pages = require("scenarios.lib.pages")
local work = require("scenarios.lib.work")

local KEYED = "caching:key:method-and-params"
local URIS = { "test://host/a", "test://host/A", "test://host/a/", "test://host/a?v=2", "test://other/a" }

-- These differ from each other, or from one above, only in what a careless key leaves out.
local LONG = "test://host/" .. ("folder/"):rep(40)
local FURTHER_URIS = { "test://host/a#part", "test://host/a%2F", LONG .. "a", LONG .. "b" }
local CALL = { name = "test_simple_text", arguments = {} }

return scenario {
  title = "Results that stay fresh for long are asked for by another URI, method or cursor",
  checks = { "caching:key:method-and-params" },
  circumstances = { except = { "used", "later-page", "retry" } },
  run = function(t)
    local server, goes_further = t:server(), further.is_due(t)
    server:on("*", work.with_members({ ttlMs = caches.LONG_MS, cacheScope = "public" }))
    server:on("resources/read", function(call)
      call:result({ contents = { { uri = call.params.uri, text = "text" } }, ttlMs = caches.LONG_MS })
    end)
    pages.serve(server, "prompts/list", {
      { ttl_ms = caches.LONG_MS },
      { ttl_ms = caches.LONG_MS, cursor = "second" },
      { ttl_ms = caches.LONG_MS, cursor = "third" },
    })
    caches.demand_driver(t)
    local connection = t:control(t.subject:connect(server))
    t:control(connection:request("resources/read", caches.READ))

    for _, uri in ipairs(values.join(URIS, goes_further and FURTHER_URIS)) do
      caches.check_fetched(t:check(KEYED), server, connection, "resources/read", { uri = uri })
    end
    for _, listing in ipairs(listings.ALL) do
      local outcome = connection:request(listing.method)
      -- A client may have listed by itself, so it is enough that the request came at some time.
      t:check(KEYED, outcome)
        :that(server:received(listing.method)[1], listing.method .. " reaches the server", "no request")
    end
    -- Cache hints mean nothing on the result of a call.
    if goes_further and connection:request("tools/call", CALL).ok then
      caches.check_fetched(t:check(KEYED), server, connection, "tools/call", CALL)
    end
    -- A client that gives one page at a time has not been told the last cursor yet.
    connection:request("prompts/list", { cursor = "second" })
    local page = connection:request("prompts/list", { cursor = "third" })
    t:check(KEYED):received(page, { prompts = { { name = "entry_3" } } })
  end,
}
