local probes = require("scenarios.lib.probes")

local ID = "http:legacy-traffic:turned-away"

return scenario {
  title = "A modern server gets the GET, DELETE and headers of a legacy client",
  transport = "http",
  official = { "server-stateless" },
  checks = { "http:legacy-traffic:turned-away" },
  run = function(t)
    local client = t:client()
    local control = t:control(probes.follow_up(client))

    t:check(ID, control):succeeded(probes.follow_up(client, { headers = { ["Last-Event-ID"] = "7" } }))
    if not t:has("modern-only") then
      return
    end
    local session = { ["Mcp-Session-Id"] = "left-over", ["MCP-Protocol-Version"] = protocol.LEGACY }
    -- A DELETE that names no session of ours could end another client's.
    for _, verb in ipairs({ "GET", t:is_fixture_server() and "DELETE" or nil }) do
      t:check(ID, control)
        :status(client:fetch(verb), 405)
        :status(client:fetch(verb, { headers = session }), 405)
    end
    local call = probes.follow_up(client, { headers = { ["Mcp-Session-Id"] = "left-over" } })
    t:check(ID, control)
      :succeeded(call)
      :equal(call.headers["mcp-session-id"] or control.headers["mcp-session-id"], nil, "Mcp-Session-Id")
  end,
}
