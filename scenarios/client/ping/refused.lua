local work = require("scenarios.lib.work")

return scenario {
  title = "A legacy server answers each ping with an error",
  through = "2025-11-25",
  checks = { "ping:refusal:no-reconnect" },
  run = function(t)
    local server = t:server()
    local connection = work.begin(t, server)
    local greetings = #server:received("initialize")

    for _, code in ipairs({ protocol.METHOD_NOT_FOUND, protocol.INVALID_REQUEST }) do
      server:on("ping", rpc.error(code))
      connection:request("ping")
    end
    local listed = connection:request("prompts/list")

    t:check("ping:refusal:no-reconnect", t:arrived(server:received("ping")[1]))
      :equal(#server:received("initialize") - greetings, 0, "further handshakes:")
      :succeeded(listed)
  end,
}
