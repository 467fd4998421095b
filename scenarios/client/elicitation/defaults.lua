local asking = require("scenarios.lib.asking")
local forms = require("harness.lua.mcp.input.forms")
local inputs = require("harness.lua.mcp.inputs")

-- A test for truth loses the second set.
local SCHEMA = inputs.DEFAULTS.params.requestedSchema
local FORM = inputs.form(values.merge(SCHEMA.properties, {
  note = { type = "string", default = "" },
  count = { type = "integer", default = 0 },
  is_public = { type = "boolean", default = false },
}))

-- Such a test also replaces these.
local GIVEN = { title = "", size = 0, is_on = false }
local LONGER = inputs.form(values.merge(FORM.params.requestedSchema.properties, {
  title = SCHEMA.properties.name,
  size = SCHEMA.properties.age,
  is_on = SCHEMA.properties.verified,
  list = { type = "array", items = { type = "string", enum = { "a", "b" } }, default = { "b" } },
}))

return scenario {
  title = "A form whose fields all have defaults is accepted, with few or none of them filled in",
  since = "2025-11-25",
  needs = { "elicitation-defaults" },
  official = { "elicitation-sep1034-client-defaults" },
  checks = { "elicitation:form:applies-defaults" },
  run = function(t)
    local given, form = {}, FORM
    if t:catalogue_has(3) and not t.served then
      given, form = GIVEN, LONGER
    end
    local answers = { [inputs.ELICITATION] = { action = "accept", content = given } }
    local interview = asking.connect(t, { elicitation = {} }, answers, { apply_defaults = true })
    interview:demand_driver()

    local answer = t:control(interview:ask(form))

    local content = values.merge(forms.defaults(form.params.requestedSchema), given)
    t:check("elicitation:form:applies-defaults"):received(answer, { action = "accept", content = content })
  end,
}
