local answering = require("scenarios.lib.answering")
local further = require("scenarios.lib.further")
local inputs = require("harness.lua.mcp.inputs")
local probes = require("scenarios.lib.probes")

local OLD_ROOT = "old4242424"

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
    local name = answering.fixture(t, "roots")
    local params = further.is_due(t)
      and t:has_fixture(name)
      and not t:stand_in(name)
      and answering.params(t, name)
    local before = params
      and answering.call(client, params, function()
        return { roots = { { uri = "file:///" .. OLD_ROOT } } }
      end)
    client:on(inputs.ROOTS, { roots = json.array() })

    local notice = client:notify("notifications/roots/list_changed")

    t:check("roots:changes:tolerated", notice):succeeded(client:request("ping"), "a later request")
    if params and before and answering.repeats(before, OLD_ROOT) then
      local after = client:request("tools/call", params)
      t:check("roots:changes:tolerated", notice, after)
        :that(not answering.repeats(after, OLD_ROOT), "no root that has been taken away", after:describe())
    end
  end,
}
