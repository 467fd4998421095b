local asking = require("scenarios.lib.asking")
local inputs = require("harness.lua.mcp.inputs")

local CANNED = inputs.ANSWERS[inputs.ELICITATION]

local MODELESS = { method = inputs.ELICITATION, params = values.merge(inputs.CONFIRM.params) }
MODELESS.params.mode = nil

return scenario {
  title = "The server asks for a form, with and without naming the mode",
  since = "2025-06-18",
  needs = { "elicitation" },
  checks = {
    "elicitation:capability:declared",
    "elicitation:capability:supports-a-mode",
    "elicitation:mode:absent-is-form",
  },
  cases = {
    named = { request = inputs.CONFIRM },
    modeless = { request = MODELESS },
  },
  run = function(t, case)
    local has_modes = protocol.revision(t.revision).elicitation_modes
    if case.request.params.mode and not has_modes then
      t:not_applicable("this revision has no modes")
    end
    local interview = asking.connect(t, { elicitation = {} })
    if case.request == MODELESS and has_modes then
      t:control(interview:ask(inputs.CONFIRM))
    end

    local answer = interview:ask(case.request)

    asking.declared(t:check("elicitation:capability:declared", answer), answer, "elicitation")
    t:check(
      case.request == MODELESS and "elicitation:mode:absent-is-form"
        or "elicitation:capability:supports-a-mode"
    ):received(answer, CANNED)
  end,
}
