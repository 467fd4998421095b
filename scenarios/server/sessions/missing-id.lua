local probes = require("scenarios.lib.probes")
local sessions = require("scenarios.lib.sessions")

return scenario {
  title = "A request leaves out its session id",
  since = "2025-03-26",
  through = "2025-11-25",
  transport = "http",
  checks = { "session:id:missing-400", "stream:resume:names-last-event" },
  run = function(t)
    local client, bend, served = sessions.client(t), { headers = { ["Mcp-Session-Id"] = false } }, nil
    probes.each(t, function(_, request)
      served = client:request(request.method, request.params, bend).ok or served
    end, client)

    -- With no version header, a dual-era server may take these for a modern client's.
    if not served and protocol.revision(t.revision).version_header then
      sessions.each_one_way(t, client, bend, function(call, what)
        t:check("session:id:missing-400", call)
          :that(call.status ~= 202, "as for a request, a refusal of " .. what, call:describe())
      end)
    end
  end,
}
