local answering = require("scenarios.lib.answering")

local WRONG = { deliberate = true }

return scenario {
  title = "A retry's answers, or its state, are of the wrong shape",
  official = { "input-required-result-validate-input" },
  checks = { "mrtr:responses:malformed-error", "mrtr:responses:validated" },
  run = function(t)
    local params, client = answering.params(t, answering.fixture(t, "elicitation")), answering.client(t)
    answering.control(t, client, params)

    for _, answer in ipairs({ 12345, json.null, {}, { action = "maybe" } }) do
      local call = answering.call(client, params, function()
        return answer, WRONG
      end)
      answering.refuses(t:check("mrtr:responses:validated"), call, "the answer " .. values.show(answer))
    end

    for _, members in ipairs({ { inputResponses = "yes" }, { inputResponses = { 1 } }, { requestState = 7 } }) do
      client:request("tools/call", values.merge(answering.first_round(t, client, params), members), WRONG)
    end
  end,
}
