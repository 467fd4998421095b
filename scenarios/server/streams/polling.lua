return scenario {
  title = "A tool closes its stream's connection, and the client comes back for the result",
  since = "2025-11-25",
  through = "2025-11-25",
  transport = "http",
  official = { "server-sse-polling" },
  checks = { "stream:post:primed", "stream:post:retry-before-close" },
  run = function(t)
    local params = { name = t:fixture("test_reconnection"), arguments = {} }

    local call = t:client():request("tools/call", params)

    if not call.outlet then
      t:skip("needs test_reconnection to close its connection after an event id")
    end
    t:check("stream:post:carries-response", call)
      :that(call.response, "the response on the resumed stream", call:describe())
  end,
}
