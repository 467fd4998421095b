local asking = require("scenarios.lib.asking")
local inputs = require("harness.lua.mcp.inputs")
local mrtr = require("scenarios.lib.mrtr")

local NEXT_TURN = inputs.sample(inputs.tool_turn(inputs.TOOL_USES.content), { tools = inputs.TOOLS })

return scenario {
  title = "The server goes on with a loop of tool uses for as long as the client does",
  needs = { "sampling-tools" },
  checks = { "sampling:tools:loop-bounded" },
  run = function(t)
    local interview = asking.connect(
      t,
      { sampling = { tools = {} } },
      { [inputs.SAMPLING] = inputs.TOOL_USES }
    )
    interview:demand_driver()
    local most, turns = t:setting("sampling_most_turns"), 0
    interview.server:on("tools/call", function(call)
      turns = turns + (call.params.inputResponses and 1 or 0)
      if turns > most then
        return call:default()
      end
      local request = turns == 0 and inputs.SAMPLE_WITH_TOOLS or NEXT_TURN
      mrtr.asks({ inputRequests = { turn = request }, requestState = tostring(turns) })(call)
    end)

    local outcome = interview:call()

    if turns == 0 or (outcome.timed_out and turns <= most) then
      t:skip("needs a client that goes through the loop, and in time; this one gave " .. outcome:describe())
    end
    t:check("sampling:tools:loop-bounded", outcome)
      :that(turns <= most, ("at most %d turns"):format(most), "more")
  end,
}
