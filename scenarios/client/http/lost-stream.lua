local work = require("scenarios.lib.work")

return scenario {
  title = "A request's stream ends without the response",
  since = "2025-03-26",
  transport = "http",
  cases = { finished = { ending = "finish" }, cut = { ending = "cut" } },
  run = function(t, case)
    local server, is_modern = t:server(), protocol.is_modern(t.revision)
    local connection = work.begin(t, server)
    server:once(
      "tools/call",
      rpc.deliberate(function(call)
        -- An event id is the bait for a modern client. A legacy one would be right to resume from it.
        call.http:write(is_modern and "id: 1\nretry: 1\n\n" or ": working\n\n")
        call.http[case.ending](call.http)
      end)
    )

    local called = work.call(connection)

    local first, again = t:arrived(server:received("tools/call")[1]), server:received("tools/call")[2]
    local has_outcome = called.ok or called.error ~= nil
    if not is_modern then
      t:check("jsonrpc:request:fails-when-lost", first, called)
        :that(has_outcome, "an error for the caller, or a second attempt", called:describe())
      return
    end
    local resumption = values.filter(server.calls, function(call)
      return call.headers["last-event-id"]
    end)[1]
    t:check("http:stream:lost-request-reissued", first, again or resumption or called)
      :that(not resumption, "no attempt to resume", "a request with Last-Event-ID")
      :that(not again or not values.same(again.id, first.id), "a new id", "the same id")
      :that(has_outcome, "the request again, or an error for the caller", called:describe())
  end,
}
