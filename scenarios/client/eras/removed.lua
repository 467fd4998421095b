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

    -- Until its first message a client does not know the era, and may look for a challenge with a GET.
    local began = t:arrived(server:received()[1]).message.seq
    local stray = values.filter(server:fetched("GET"), function(get)
      return get.http.channel.client.seq > began
    end)[1] or server:fetched("DELETE")[1]
    t:check("lifecycle:era:no-sessions", stray):that(not stray, "only POSTs", stray and "a " .. stray.method)
  end,
}
