local probes = require("scenarios.lib.probes")
local sessions = require("scenarios.lib.sessions")

return scenario {
  title = "A request leaves out its session id",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  checks = { "session:id:missing-400", "stream:resume:names-last-event" },
  run = function(t)
    probes.each(t, function(client, request)
      client:request(request.method, request.params, { headers = { ["Mcp-Session-Id"] = false } })
    end, sessions.client(t))
  end,
}
