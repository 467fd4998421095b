local driven = require("scenarios.lib.driven")
local held_calls = require("scenarios.lib.held_calls")

return scenario {
  title = "The handshake gets no answer within the client's timeout",
  through = "2025-11-25",
  needs = { "connect-timeout" },
  run = function(t)
    local server = t:server()
    server:on("initialize", rpc.silence())

    driven(t, "set the timeout")
    local connected = t.subject:connect(server, { timeout_ms = 200 })
    connected:close()
    -- By the end of a second connection, what the first one sent has arrived.
    server:on("initialize", function(call)
      call:default()
    end)
    t:control(t.subject:connect(server))

    if connected.timed_out or not server:received("initialize")[2] then
      t:skip("needs a client that sends initialize and then gives up")
    end
    t:check("cancellation:initialize:never", connected):never(server:methods(), held_calls.CANCELLED)
  end,
}
