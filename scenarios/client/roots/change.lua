local asking = require("scenarios.lib.asking")
local further = require("scenarios.lib.further")
local inputs = require("harness.lua.mcp.inputs")

local CHANGED, ROOTS = "notifications/roots/list_changed", { { uri = "file:///elsewhere" } }

return scenario {
  title = "The application changes its roots",
  through = "2025-11-25",
  needs = { "roots-change" },
  checks = { "input:request:answered", "roots:changes:announced" },
  run = function(t)
    local interview = asking.connect(t, { roots = { listChanged = true } })
    interview:demand_driver()
    local server = interview.server
    local declared = t:control(interview:ask(inputs.LIST_ROOTS)).call.message:capabilities("client")
    if values.get(declared, "roots", "listChanged") ~= true then
      t:not_applicable("the client does not declare roots.listChanged")
    end

    -- The server does not ask in between the last two.
    local changes = values.join({ ROOTS }, further.cases(t, { { { uri = "file:///other" } }, json.array() }))
    for i, roots in ipairs(changes) do
      local before = #server:received(CHANGED)
      t:control(interview.connection:follow({ command = "roots", roots = roots }):wait())

      local notice = server:await(CHANGED, before + 1)
      t:check("roots:changes:announced"):that(notice, CHANGED, "no such notification")
      if i ~= 2 then
        t:check("input:request:answered"):received(interview:ask(inputs.LIST_ROOTS), { roots = roots })
      end
      if not notice then
        break
      end
    end
  end,
}
