local sessions = require("scenarios.lib.sessions")

return scenario {
  title = "A call's connection breaks after two events with ids",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  checks = { "stream:resume:names-last-event" },
  run = function(t)
    sessions.interrupted_call(t, t:server { standalone = false }, function(call)
      call.http:write("retry: 10\n\n")
      -- The answers show that the events have arrived.
      call:ask("ping")
      call:ask("ping")
      call.http:cut()
    end)
  end,
}
