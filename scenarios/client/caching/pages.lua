local caches = require("scenarios.lib.caches")
local pages = require("scenarios.lib.pages")

local METHOD = "prompts/list"

---@param cursor string
---@return Page[]
local function layout(cursor)
  return { { ttl_ms = caches.LONG_MS }, { ttl_ms = 0, cursor = cursor } }
end

return scenario {
  title = "A listing's first page stays fresh and its second does not, and then the cursor is refused",
  checks = {
    "caching:pages:restart-on-refusal",
    "caching:pages:stale-is-refetched",
    "pagination:pages:followed-to-end",
  },
  circumstances = { except = { "used", "later-page", "retry" } },
  run = function(t)
    local server = t:server()
    pages.serve(server, METHOD, layout("old"))
    caches.demand_driver(t)
    local connection = t:control(t.subject:connect(server))
    local function list()
      local before = #server:received(METHOD)
      return pages.gather(connection, METHOD), pages.cursors(server, METHOD, before)
    end
    local first, cursors = list()
    t:control(first)
    if not values.has(cursors, "old") then
      t:skip("needs a client that follows the cursor")
    end

    local second, again = list()
    t:check("caching:pages:stale-is-refetched", second)
      :value(values.has(again, "old"), "a request for the second page", "the cursors sent", again)
    if not again[1] then
      return
    end

    local listed = pages.serve(server, METHOD, layout("new"))
    local before = #server:received(METHOD)
    local refused, names = pages.gather(connection, METHOD)
    if t:catalogue_has(3) and refused.ok then
      t:check("pagination:pages:followed-to-end", refused)
        :equal(names, listed, "after a refused cursor, the entries")
    end
    local last = list()
    local since = pages.cursors(server, METHOD, before)
    t:check("caching:pages:restart-on-refusal", last)
      :value(values.has(since, json.null), "a request without a cursor", "the cursors sent", since)
  end,
}
