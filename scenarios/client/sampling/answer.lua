local asking = require("scenarios.lib.asking")
local inputs = require("harness.lua.mcp.inputs")

local RICH = inputs.sample({
  inputs.says("user", "What is this?"),
  { role = "user", content = { type = "image", data = "AAAA", mimeType = "image/png" } },
  inputs.says("assistant", "A picture."),
  inputs.says("user", "Of what colour?"),
}, {
  systemPrompt = "Be brief.",
  includeContext = "none",
  temperature = 0.5,
  stopSequences = { "." },
  modelPreferences = { hints = { { name = "no-such-model" } }, costPriority = 1, speedPriority = 0 },
})

return scenario {
  title = "The server asks for a sample, plainly and with every option",
  since = "2024-11-05",
  needs = { "sampling" },
  checks = { "input:request:answered", "sampling:capability:declared" },
  run = function(t)
    local interview = asking.connect(t, { sampling = {} })

    for _, request in ipairs({ inputs.SAMPLE, RICH }) do
      local answer = interview:ask(request)

      asking.declared(t:check("sampling:capability:declared", answer), answer, "sampling")
      t:check("input:request:answered"):received(answer, inputs.ANSWERS[inputs.SAMPLING])
    end
  end,
}
