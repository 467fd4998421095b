local asking = require("scenarios.lib.asking")
local automated = require("scenarios.lib.automated")
local inputs = require("harness.lua.mcp.inputs")

return scenario {
  title = "The application's answer has the wrong type, or lacks a required field",
  since = "2025-06-18",
  needs = { "elicitation" },
  checks = { "elicitation:answer:client-validates" },
  run = function(t)
    local interview = asking.connect(t, { elicitation = {} })
    automated(t, "give the same answer to each form")
    t:control(interview:ask(inputs.CONFIRM))

    for _, form in ipairs({ inputs.elicit("confirmed", "integer"), inputs.elicit("name") }) do
      interview:ask(form)
    end
  end,
}
