local work = require("scenarios.lib.work")

return scenario {
  title = "A modern server hands out a session id, and the application asks for what the revision removed",
  checks = { "lifecycle:era:no-removed-methods", "lifecycle:era:no-sessions" },
  run = function(t)
    local server = t:server()
    server:on(
      "*",
      rpc.deliberate(function(call)
        if call.http then
          call.http.headers["Mcp-Session-Id"] = "left-over"
        end
        call:default()
      end)
    )
    local connection = work.begin(t, server)
    t:control(work.call(connection))

    connection:try("ping")
    connection:try("logging/setLevel", { level = "info" })
    connection:try("resources/subscribe", { uri = "test://static-text" })
    connection:close()

    local stray = server:fetched("GET")[1] or server:fetched("DELETE")[1]
    t:check("lifecycle:era:no-sessions", stray):that(not stray, "only POSTs", stray and "a " .. stray.method)
  end,
}
