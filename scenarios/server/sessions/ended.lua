local sessions = require("scenarios.lib.sessions")

return scenario {
  title = "A client ends its session with DELETE, and then uses the id again",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  official = { "server-session-lifecycle" },
  checks = { "session:ended:404", "stream:resume:names-last-event" },
  run = function(t)
    local client = sessions.client(t)
    local control = t:control(client:request("ping"))
    local has_stream = client:open_stream()
    client.stream:disconnect()

    local deletion = client:fetch("DELETE")
    if (deletion.status or 0) // 100 ~= 2 then
      t:skip("needs a server that lets a client end its session; DELETE met with " .. deletion:describe())
    end

    local late = { deliberate = true }
    local check = t:check("session:ended:404", control)
    check:status(client:request("ping", {}, late), 404)
    check:status(client:notify("notifications/initialized", nil, late), 404)
    if has_stream then
      check:status(client:get(late), 404)
    end
    client.session_id = nil
  end,
}
