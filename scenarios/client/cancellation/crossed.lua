local held_calls = require("scenarios.lib.held_calls")
local work = require("scenarios.lib.work")

return scenario {
  title = "The server cancels a request of its own, which the client has just answered",
  through = "2025-11-25",
  added = 3,
  checks = { "cancellation:race:survived" },
  run = function(t)
    local server, answer = t:server(), nil
    local connection = work.begin(t, server)
    server:once("tools/call", function(call)
      answer = call:ask("ping")
      call.deliberate = true
      call:notify(held_calls.CANCELLED, { requestId = values.get(answer, "id") or "unanswered" })
      call:default()
    end)

    local called = work.call(connection)

    t:arrived(server:received("tools/call")[1])
    if not answer then
      t:skip("needs a client that answers a ping")
    end
    t:check("cancellation:race:survived", answer):succeeded(called)
  end,
}
