local held_calls = require("scenarios.lib.held_calls")

return scenario {
  title = "The server pings the client without a progress token, and with one",
  through = "2025-11-25",
  checks = { "progress:report:valid-from-client" },
  run = function(t)
    local server, connection = held_calls.setting(t)
    local outcome, call = held_calls.start(t, server, connection)

    local plain = call:ask("ping")
    local with_token = plain and call:ask("ping", { _meta = { progressToken = "of-the-server" } })
    call:default()
    t:control(outcome:wait())
    if not with_token then
      t:skip("needs a client that answers a ping")
    end

    local stray = server:received(function(sent)
      return sent.method == "notifications/progress" and sent.params.progressToken ~= "of-the-server"
    end)[1]
    t:check("progress:report:valid-from-client", with_token, stray)
      :that(not stray, "progress only for the token that was given", "some for another")
  end,
}
