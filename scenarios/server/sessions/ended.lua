local further = require("scenarios.lib.further")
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
    t:control(client:request("ping"))
    local resuming = further.is_due(t) and sessions.resuming(t, client)
    local has_stream = client:open_stream()
    -- A server may look after a session whose stream is open in another way.
    if t.circumstances or not t:catalogue_has(3) then
      client.stream:disconnect()
    end

    local deletion = client:fetch("DELETE")
    if (deletion.status or 0) // 100 ~= 2 then
      t:skip("needs a server that lets a client end its session; DELETE met with " .. deletion:describe())
    end

    local late = { deliberate = true }
    client:request("ping", {}, late)
    client:notify("notifications/initialized", nil, late)
    if has_stream then
      client:get(late)
    end
    if resuming then
      client:get({ deliberate = true, headers = resuming })
    end
    if t:catalogue_has(3) then
      sessions.ONE_WAY["a response"](client)
      client:fetch("DELETE", late)
    end
    client.session_id = nil
  end,
}
