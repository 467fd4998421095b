local answering = require("scenarios.lib.answering")
local further = require("scenarios.lib.further")
local principals = require("scenarios.lib.tasks.principals")

return scenario {
  title = "A retry has the state that was given for another tool, or to another user",
  checks = { "mrtr:state:bound-to-request" },
  run = function(t)
    local params = answering.params(t, "test_input_required_result_tampered_state")
    local other = answering.params(t, "test_input_required_result_request_state")
    local client = answering.client(t)
    answering.control(t, client, params)
    local retry = answering.first_round(t, client, params)
    local headers = further.is_due(t) and principals.other_user(t)
    if headers then
      local stranger = t:client({ capabilities = client.capabilities, headers = headers })
      local stolen = stranger:request("tools/call", retry, { deliberate = true })
      answering.refuses(t:check("mrtr:state:bound-to-request"), stolen, "the state of another user")
    end
    local foreign, asked = answering.first_round(t, client, other)

    if
      asked.stand_in and asked.sent.params.name == values.get(t:stand_in(params.name), "calls", 1, "tool")
    then
      t:skip('needs the stand-ins "elicitation" and "protected-state" to be different tools')
    end
    retry.requestState = foreign.requestState or t:skip("needs the fixture to give a state")
    local call = client:request("tools/call", retry, { deliberate = true })

    answering.refuses(t:check("mrtr:state:bound-to-request", asked), call, "the state of " .. other.name)
  end,
}
