local caches = require("scenarios.lib.caches")
local pages = require("scenarios.lib.pages")

local METHOD, LAST = "tools/list", "third"

---@param t Context
---@param ttl_ms integer
---@return Command outcome
---@return string[] cursors those that the client sent
local function list(t, ttl_ms)
  local server = t:server()
  pages.serve(server, METHOD, {
    { ttl_ms = ttl_ms },
    { ttl_ms = ttl_ms, cursor = "second" },
    { ttl_ms = ttl_ms, cursor = LAST },
    -- As a part of a key, this is easily taken for no cursor.
    { ttl_ms = ttl_ms, cursor = "" },
  })
  local outcome = pages.gather(t:control(t.subject:connect(server)), METHOD)
  t:arrived(server:received(METHOD)[1])
  return outcome, pages.cursors(server, METHOD)
end

return scenario {
  title = "Each page of a listing stays fresh for long, and only its cursor tells it from the others",
  added = 3,
  circumstances = false,
  checks = { "caching:key:method-and-params" },
  run = function(t)
    local _, followed = list(t, 0)
    if not values.has(followed, LAST) then
      t:skip("needs a program that follows nextCursor")
    end

    local outcome, cursors = list(t, caches.LONG_MS)

    t:check("caching:key:method-and-params", outcome):value(
      values.has(cursors, values.has(followed, "") and "" or LAST),
      "a request for each page",
      "the cursors sent",
      cursors
    )
  end,
}
