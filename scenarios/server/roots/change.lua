local inputs = require("harness.lua.mcp.inputs")
local probes = require("scenarios.lib.probes")

return scenario {
  title = "The client says that its roots have changed, and has none",
  through = "2025-11-25",
  checks = { "roots:changes:tolerated" },
  run = function(t)
    local client = t:client { capabilities = { roots = { listChanged = true } } }
    probes.demand_own_state(t, client, "a change of roots")
    client:on(inputs.ROOTS, { roots = json.array() })
    client:open_stream()
    t:control(client:request("ping"))

    local notice = client:notify("notifications/roots/list_changed")

    t:check("roots:changes:tolerated", notice):succeeded(client:request("ping"), "a later request")
  end,
}
