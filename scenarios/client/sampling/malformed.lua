local asking = require("scenarios.lib.asking")
local inputs = require("harness.lua.mcp.inputs")

local MESSAGES = {
  inputs.says("system", "Name a colour."),
  { role = "user" },
  { role = "user", content = { type = "text", text = 7 } },
  { role = "user", content = { type = "image", mimeType = "image/png" } },
}

return scenario {
  title = "A message to sample from has an unknown role, or broken content",
  since = "2024-11-05",
  needs = { "sampling" },
  checks = { "sampling:messages:validated" },
  run = function(t)
    local interview = asking.connect(t, { sampling = {} })
    t:control(interview:ask(inputs.SAMPLE))

    for _, message in ipairs(MESSAGES) do
      local answer = interview:ask(inputs.sample({ message }), true)

      t:check("sampling:messages:validated", answer)
        :that(not answer.ok, "no sample for " .. values.show(message), answer:describe())
    end
  end,
}
