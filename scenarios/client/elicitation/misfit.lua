local asking = require("scenarios.lib.asking")
local automated = require("scenarios.lib.automated")
local full = require("harness.lua.mcp.input.full")
local further = require("scenarios.lib.further")
local inputs = require("harness.lua.mcp.inputs")

return scenario {
  title = "The application's answer has the wrong type, lacks a required field, or is out of bounds",
  since = "2025-06-18",
  needs = { "elicitation" },
  checks = { "elicitation:answer:client-validates" },
  run = function(t)
    local interview = asking.connect(t, { elicitation = {} })
    automated(t, "give the same answer to each form")
    t:control(interview:ask(inputs.CONFIRM))

    local is_validated = true
    for _, form in ipairs({ inputs.elicit("confirmed", "integer"), inputs.elicit("name") }) do
      is_validated = not interview:ask(form).ok and is_validated
    end

    -- Only a client that has found those can have overlooked just these.
    if is_validated and protocol.revision(t.revision).elicitation_modes and further.is_due(t) then
      local answers = { [inputs.ELICITATION] = full.ANSWERS[inputs.ELICITATION] }
      interview = asking.connect(t, { elicitation = {} }, answers)
      for _, field in ipairs(full.MISFITS) do
        interview:ask(inputs.form(values.merge(full.FORM.params.requestedSchema.properties, field)))
      end
    end
  end,
}
