local driven = require("scenarios.lib.driven")
local work = require("scenarios.lib.work")

---@param t Context
---@param server Server
---@param first ServerCall the one that was lost
---@param again? ServerCall
---@return Check
local function check_not_resumed(t, server, first, again)
  local resumption = values.filter(server.calls, function(call)
    return call.headers["last-event-id"]
  end)[1]
  return t:check("http:stream:lost-request-reissued", first, again or resumption)
    :that(not resumption, "no attempt to resume", "a request with Last-Event-ID")
    :that(not again or not values.same(again.id, first.id), "a new id", "the same id")
end

return scenario {
  title = "A request's stream ends, or is cut, without the response",
  since = "2025-03-26",
  transport = "http",
  checks = { "http:stream:lost-request-reissued", "jsonrpc:request:fails-when-lost" },
  run = function(t)
    driven(t, "tell whether the call fails")
    local server, is_modern = t:server(), protocol.is_modern(t.revision)

    -- A client may give its connection up after the loss, so each ending has its own.
    for _, ending in ipairs({ "finish", "cut" }) do
      local connection, before = work.begin(t, server), #server:received("tools/call")
      server:once(
        "tools/call",
        rpc.deliberate(function(call)
          -- An event id is the bait for a modern client. A legacy one would be right to resume from it.
          call.http:write(is_modern and "id: 1\nretry: 1\n\n" or ": working\n\n")
          call.http[ending](call.http)
        end)
      )

      local called = work.call(connection)

      local calls = server:received("tools/call")
      local first, has_outcome = t:arrived(calls[before + 1]), called.ok or called.error ~= nil
      local check = is_modern and check_not_resumed(t, server, first, calls[before + 2])
        or t:check("jsonrpc:request:fails-when-lost", first)
      check:cite(called):that(has_outcome, "the request again, or an error for the caller", called:describe())
      if not has_outcome then
        return
      end
    end
  end,
}
