local asking = require("scenarios.lib.asking")
local further = require("scenarios.lib.further")
local inputs = require("harness.lua.mcp.inputs")
local support = require("harness.lua.mcp.input.support")

return scenario {
  title = "The server elicits in the mode that the client left out",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "elicitation" },
  checks = { "elicitation:mode:undeclared-32602" },
  cases = {
    url = { declared = {} },
    form = { declared = { url = {} }, needs = { "elicitation-url" } },
  },
  run = function(t, case)
    local declines = { [inputs.ELICITATION] = { action = "decline" } }
    local interview = asking.connect(t, { elicitation = case.declared }, declines)
    local declared, undeclared = inputs.CONFIRM, asking.visit(t)
    if case.declared.url then
      declared, undeclared = undeclared, declared
    end
    local control = t:control(interview:ask(declared))
    if not support.lacks(control.call.message:capabilities("client"), undeclared) then
      t:not_applicable("the client declares both modes")
    end

    t:check("elicitation:mode:undeclared-32602")
      :refused(interview:ask(undeclared, true), protocol.INVALID_PARAMS)
    if case.declared.url and further.is_due(t) then
      local params = values.merge(undeclared.params)
      params.mode = nil
      t:check("elicitation:mode:undeclared-32602")
        :refused(interview:ask(values.merge(undeclared, { params = params }), true), protocol.INVALID_PARAMS)
    end
  end,
}
