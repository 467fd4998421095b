local answering = require("scenarios.lib.answering")
local answers = require("peers.client.answers")
local further = require("scenarios.lib.further")

local WRONG = { deliberate = true }

---What makes a right answer of each kind a wrong one.
local NEAR =
  { elicitation = { action = "maybe" }, roots = { roots = "none" }, sampling = { content = "teal" } }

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

    for _, kind in ipairs(further.cases(t, values.keys(NEAR))) do
      local name = answering.fixture(t, kind)
      if t:has_fixture(name) and not t:stand_in(name) then
        local call, asked = answering.call(client, answering.params(t, name), function(request)
          local usual = answers.result_for(values.merge(client, { handlers = {} }) --[[@as Client]], request)
          return values.merge(usual, NEAR[kind]), WRONG
        end)
        if asked[1] then
          answering.refuses(
            t:check("mrtr:responses:validated"),
            call,
            "an answer with " .. values.show(NEAR[kind])
          )
        end
      end
    end

    for _, members in ipairs({ { inputResponses = "yes" }, { inputResponses = { 1 } }, { requestState = 7 } }) do
      client:request("tools/call", values.merge(answering.first_round(t, client, params), members), WRONG)
    end
  end,
}
