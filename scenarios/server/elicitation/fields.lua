local answering = require("scenarios.lib.answering")
local forms = require("harness.lua.mcp.input.forms")

---@param field any
---@return string? kind if its default is of its own type
local function with_default(field)
  local default = values.get(field, "default")
  local fits = default ~= nil
    and forms.fits({ type = "object", properties = { it = field } }, { it = default })
  return fits and forms.kind_of(field) or nil
end

return scenario {
  title = "A fixture's form has a default of each type, or each style of choice",
  since = "2025-11-25",
  through = "2025-11-25",
  checks = {
    "elicitation:request:fields-intact",
    "elicitation:request:flat-form",
    "input:request:completes-call",
  },
  cases = {
    defaults = {
      fixture = "test_elicitation_sep1034_defaults",
      kind_of = with_default,
      kinds = { "string", "integer", "number", "boolean", "choice" },
      expected = "a field with a default, of the kind ",
      official = { "elicitation-sep1034-defaults" },
    },
    choices = {
      fixture = "test_elicitation_sep1330_enums",
      kind_of = forms.kind_of,
      kinds = {
        "choice",
        "titled choice",
        "choice with enumNames",
        "multiple choice",
        "titled multiple choice",
      },
      expected = "a field of the kind ",
      official = { "elicitation-sep1330-enums" },
    },
  },
  run = function(t, case)
    local params = answering.params(t, case.fixture)
    local call, asked = answering.call(answering.client(t), params)
    local request = asked[1]
      or t:skip(("needs %s to elicit, and it gave %s"):format(params.name, call:describe()))

    local fields, found = forms.fields(values.get(request, "params", "requestedSchema")), {}
    for _, field in pairs(fields) do
      found[#found + 1] = case.kind_of(field)
    end
    local check = t:check("elicitation:request:fields-intact", request)
    for _, kind in ipairs(case.kinds) do
      check:value(values.has(found, kind), case.expected .. kind, "the fields", fields)
    end
    answering.completes(t:check("input:request:completes-call"), call)
  end,
}
