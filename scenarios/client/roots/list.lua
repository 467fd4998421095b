local asking = require("scenarios.lib.asking")
local inputs = require("harness.lua.mcp.inputs")

return scenario {
  title = "The server asks for the roots, with and without parameters",
  since = "2024-11-05",
  needs = { "roots" },
  checks = { "input:request:answered", "roots:capability:declared", "roots:list:file-uris" },
  run = function(t)
    local interview = asking.connect(t, { roots = {} })

    for _, request in ipairs({ inputs.LIST_ROOTS, { method = inputs.ROOTS } }) do
      local answer = interview:ask(request)

      asking.declared(t:check("roots:capability:declared", answer), answer, "roots")
      t:check("input:request:answered"):received(answer, inputs.ANSWERS[inputs.ROOTS])
    end
  end,
}
