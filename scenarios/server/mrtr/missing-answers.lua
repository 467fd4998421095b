local answering = require("scenarios.lib.answering")
local answers = require("peers.client.answers")
local further = require("scenarios.lib.further")
local input_messages = require("requirements.lib.input_messages")

local MOST_ROUNDS = 3

return scenario {
  title = "A retry lacks one of the answers, or has it under another key",
  checks = { "mrtr:responses:asks-again", "mrtr:round:completes" },
  cases = {
    ["wrong-key"] = {
      suffix = "elicitation",
      moved_to = "wrong_key",
      official = { "input-required-result-missing-input-response" },
    },
    ["one-of-several"] = { suffix = "multiple_inputs" },
  },
  run = function(t, case)
    local params, client =
      answering.params(t, "test_input_required_result_" .. case.suffix), answering.client(t)
    answering.control(t, client, params)
    local retry, asked = answering.first_round(t, client, params)
    local responses = retry.inputResponses
    if not responses then
      return t:skip("needs the fixture to make an input request")
    end

    local key = values.keys(responses)[1]
    responses[case.moved_to or key] = responses[key]
    responses[key] = nil
    local call = client:request("tools/call", retry, { deliberate = true })

    -- It may ask under a new key.
    local method = values.get(asked.result.inputRequests[key], "method")
    local again = values.filter(
      call.response and input_messages.requests_in(call.response) or {},
      function(request)
        return values.get(request, "method") == method
      end
    )
    t:check("mrtr:responses:asks-again", asked, call)
      :that(again[1], ("%s is asked for again"):format(values.show(key)), call:describe())

    -- A client answers only what it is asked, so the server has to keep the rest, or ask for all of it.
    if again[1] and further.is_due(t) and not call.stand_in then
      for _ = 1, MOST_ROUNDS do
        if input_messages.asks(call.result) then
          call = client:request("tools/call", answers.retry_params(client, params, call.result))
        end
      end
      answering.completes(t:check("mrtr:round:completes", asked), call)
    end
  end,
}
