local asking = require("scenarios.lib.asking")
local inputs = require("harness.lua.mcp.inputs")

return scenario {
  title = "Two unrelated samples are asked for, one after the other",
  needs = { "sampling", "input-events" },
  checks = { "sampling:messages:not-retained" },
  run = function(t)
    local interview = asking.connect(t, { sampling = {} })
    interview:demand_driver()
    local second = inputs.sample({ inputs.says("user", "Name a bird.") })
    t:control(interview:ask(inputs.SAMPLE))

    local answer = t:control(interview:ask(second))

    local seen
    for _, event in ipairs(interview.connection.events) do
      seen = event.message.event == "input" and values.get(event.message, "params", "messages") or seen
    end
    t:check("sampling:messages:not-retained", answer)
      :value(values.covers(seen, second.params.messages), "only its own message", "the application got", seen)
  end,
}
