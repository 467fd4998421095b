local answering = require("scenarios.lib.answering")
local further = require("scenarios.lib.further")

local ID = "mrtr:state:single-use"

return scenario {
  title = "A retry whose state is good for one use is sent twice",
  checks = { ID },
  run = function(t)
    local params, client = answering.params(t, "test_input_required_result_single_use"), answering.client(t)
    local first = answering.control(t, client, params)

    local second = client:request("tools/call", first.sent.params)

    answering.refuses(t:check(ID, first), second, "the second use")

    -- A server may note a state only once its work is done, or only with its answers, or only the latest.
    if further.is_due(t) and not first.stand_in then
      local retry = answering.first_round(t, client, params)
      local one, other = client:send("tools/call", retry), client:send("tools/call", retry)
      if answering.completed(one:wait()) then
        answering.refuses(t:check(ID, one), other:wait(), "a second use at the same time")
      end
      other:wait()
      local changed = values.merge(first.sent.params, { inputResponses = {} })
      for key in pairs(first.sent.params.inputResponses or {}) do
        changed.inputResponses[key] = { action = "accept", content = { ok = false } }
      end
      local late = client:request("tools/call", changed, { deliberate = true })
      answering.refuses(t:check(ID, first), late, "a later use with another answer")
    end
  end,
}
