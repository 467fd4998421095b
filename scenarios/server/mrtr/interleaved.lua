local answering = require("scenarios.lib.answering")
local answers = require("peers.client.answers")
local input_messages = require("requirements.lib.input_messages")

local FIXTURE = "test_input_required_result_multi_round"
local WORDS = { "first4242424", "second4242424" }

return scenario {
  title = "Two calls of one tool go through their rounds in turn",
  added = 3,
  circumstances = false,
  checks = { "mrtr:round:completes", "mrtr:round:own-answers" },
  run = function(t)
    local params, client, calls = answering.params(t, FIXTURE), answering.client(t), {}
    if t:stand_in(FIXTURE) then
      t:skip("needs the fixture itself, whose forms take any text")
    end
    for i in ipairs(WORDS) do
      calls[i] = select(2, answering.first_round(t, client, params))
    end

    for _ = 1, 2 do
      for i, word in ipairs(WORDS) do
        client.form_values = { name = word, color = word }
        if input_messages.asks(calls[i].result) then
          calls[i] = client:request("tools/call", answers.retry_params(client, params, calls[i].result))
        end
      end
    end

    for i, call in ipairs(calls) do
      client.form_values = { name = WORDS[i], color = WORDS[i] }
      call = answering.finish(params, call, true)
      answering.completes(t:check("mrtr:round:completes"), call)
      t:check("mrtr:round:own-answers", call):value(
        not answering.repeats(call, WORDS[3 - i]),
        "no answer of the other call",
        "the result",
        call.result
      )
    end
  end,
}
