local asking = require("scenarios.lib.asking")
local forms = require("harness.lua.mcp.input.forms")
local inputs = require("harness.lua.mcp.inputs")

return scenario {
  title = "The application's answer has the wrong type, or lacks a required field",
  since = "2025-06-18",
  needs = { "elicitation" },
  checks = { "elicitation:answer:client-validates" },
  run = function(t)
    local interview = asking.connect(t, { elicitation = {} })
    interview:demand_driver()
    t:control(interview:ask(inputs.CONFIRM))

    for _, form in ipairs({ inputs.elicit("confirmed", "integer"), inputs.elicit("name") }) do
      local answer = interview:ask(form)

      local is_sent = values.get(answer.result, "action") == "accept"
        and not forms.fits(form.params.requestedSchema, answer.result.content or {})
      local expected = "nothing that breaks " .. values.show(form.params.requestedSchema)
      t:check("elicitation:answer:client-validates", answer):that(not is_sent, expected, answer:describe())
    end
  end,
}
