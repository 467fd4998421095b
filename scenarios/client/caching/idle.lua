local work = require("scenarios.lib.work")

local TTL_MS = 40
local IDLE_TTLS, WATCHED_TTLS, MOST_POLLS = 4, 60, 15

return scenario {
  title = "The client is left idle while a listing goes stale, and any poll that it makes fails",
  checks = { "caching:ttl:no-polling", "caching:ttl:polling-backs-off" },
  circumstances = { except = { "used", "later-page", "retry" } },
  run = function(t)
    local server, ttl_ms = t:server(), t:scaled(TTL_MS)
    server:on("tools/list", work.with_members({ ttlMs = ttl_ms }))
    local connection = t.subject:connect(server)
    t:control(connection:request("tools/list"))
    t:arrived(server:received("tools/list")[1])
    ---@cast connection +HostConnection
    if connection.hides_result and (t:has("repeats-requests") or connection.run.process.exit) then
      t:skip("needs a driver, to leave the client idle")
    end
    local asked = #server:received("tools/list")
    server:on("tools/list", rpc.error(protocol.INTERNAL_ERROR))
    local function poll(n)
      return server:received("tools/list")[asked + n]
    end

    t:pause(IDLE_TTLS * ttl_ms)
    -- A poll that is due has gone out by the end of a further request, however slow the machine.
    connection:try("prompts/list")

    t:check("caching:ttl:no-polling", poll(1)):that(not poll(1), "no request", "tools/list")
    local too_many = poll(1)
      and t:wait(function()
        return poll(MOST_POLLS + 1)
      end, WATCHED_TTLS * ttl_ms)
    t:check("caching:ttl:polling-backs-off", poll(1), too_many)
      :that(not too_many, ("at most %d polls in %d ms"):format(MOST_POLLS, WATCHED_TTLS * ttl_ms), "more")
  end,
}
