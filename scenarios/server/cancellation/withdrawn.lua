local probes = require("scenarios.lib.probes")

return scenario {
  title = "The server cancels a request of its own, which the client answers all the same",
  through = "2025-11-25",
  checks = {
    "cancellation:notice:server-names-own-request",
    "cancellation:race:survived",
    "progress:token:valid-from-server",
  },
  run = function(t)
    local tool, client = t:fixture("test_withdrawn_ping"), t:client()
    client:open_stream()

    t:control(client:request("tools/call", { name = tool, arguments = {} }))

    t:check("cancellation:race:survived"):succeeded(probes.follow_up(client), "the next request")
  end,
}
