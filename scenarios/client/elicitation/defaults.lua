local asking = require("scenarios.lib.asking")
local forms = require("harness.lua.mcp.input.forms")
local inputs = require("harness.lua.mcp.inputs")

local UNTOUCHED = { [inputs.ELICITATION] = { action = "accept", content = {} } }

-- A test for truth loses the second set.
local SCHEMA = inputs.DEFAULTS.params.requestedSchema
local FORM = inputs.form(values.merge(SCHEMA.properties, {
  note = { type = "string", default = "" },
  count = { type = "integer", default = 0 },
  is_public = { type = "boolean", default = false },
}))

return scenario {
  title = "A form whose fields all have defaults is accepted as it stands",
  since = "2025-11-25",
  needs = { "elicitation-defaults" },
  official = { "elicitation-sep1034-client-defaults" },
  checks = { "elicitation:form:applies-defaults" },
  run = function(t)
    local interview = asking.connect(t, { elicitation = {} }, UNTOUCHED, { apply_defaults = true })
    interview:demand_driver()

    local answer = t:control(interview:ask(FORM))

    local content = forms.defaults(FORM.params.requestedSchema)
    t:check("elicitation:form:applies-defaults"):received(answer, { action = "accept", content = content })
  end,
}
