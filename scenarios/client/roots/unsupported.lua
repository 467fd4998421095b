local asking = require("scenarios.lib.asking")
local inputs = require("harness.lua.mcp.inputs")

return scenario {
  title = "The server asks for the roots of a client that declared none",
  through = "2025-11-25",
  checks = { "roots:list:unsupported-32601" },
  run = function(t)
    local answer = asking.connect(t, {}):ask(inputs.LIST_ROOTS, true)

    if values.get(answer.call.message:capabilities("client"), "roots") then
      t:not_applicable("the client always declares roots")
    end
    t:check("roots:list:unsupported-32601"):refused(answer, protocol.METHOD_NOT_FOUND)
  end,
}
