local asking = require("scenarios.lib.asking")
local inputs = require("harness.lua.mcp.inputs")

return scenario {
  title = "Notices of completion come for a finished elicitation and for an unknown one",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "elicitation-url" },
  checks = { "elicitation:complete:stray-ignored" },
  run = function(t)
    local interview = asking.connect(
      t,
      { elicitation = { url = {} } },
      { [inputs.ELICITATION] = { action = "accept" } }
    )
    interview:demand_driver()
    local server, visit = interview.server, asking.visit(t)
    local function call_with_notices(...)
      local ids = { ... }
      server:once("tools/call", function(call)
        call.deliberate = true
        for _, id in ipairs(ids) do
          call:notify(inputs.COMPLETED, { elicitationId = id })
        end
        call:default()
      end)
      return interview:call()
    end
    t:control(interview:ask(visit))
    t:control(call_with_notices(visit.params.elicitationId))
    local before = #server:received("tools/call")

    local disturbed = call_with_notices(visit.params.elicitationId, "never-issued")

    t:check("elicitation:complete:stray-ignored")
      :succeeded(disturbed)
      :succeeded(interview:call(), "a later call")
      :equal(#server:received("tools/call") - before, 2, "calls since:")
  end,
}
