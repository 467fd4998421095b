local asking = require("scenarios.lib.asking")
local inputs = require("harness.lua.mcp.inputs")

local CHOICE_ALONE = inputs.sample(inputs.SAMPLE.params.messages, { toolChoice = { mode = "none" } })

return scenario {
  title = "A sampling request offers tools",
  since = "2025-11-25",
  needs = { "sampling" },
  checks = { "input:request:answered", "sampling:tools:declared" },
  cases = { declared = { tools = {}, needs = { "sampling-tools" } }, undeclared = {} },
  run = function(t, case)
    local canned = case.tools and { [inputs.SAMPLING] = inputs.TOOL_USES }
    local interview = asking.connect(t, { sampling = { tools = case.tools } }, canned)
    if not case.tools then
      t:control(interview:ask(inputs.SAMPLE))
    end

    for _, request in ipairs({ inputs.SAMPLE_WITH_TOOLS, not case.tools and CHOICE_ALONE or nil }) do
      local answer = interview:ask(request, not case.tools)

      local is_declared = values.get(answer.call.message:capabilities("client"), "sampling", "tools")
      local is_refused = answer.error ~= nil or answer.call.modern and not answer.ok
      t:check("sampling:tools:declared", answer)
        :that(is_declared or is_refused, "an error, as sampling.tools is not declared", answer:describe())
      if case.tools then
        t:check("input:request:answered"):received(answer, inputs.TOOL_USES)
      end
    end
  end,
}
