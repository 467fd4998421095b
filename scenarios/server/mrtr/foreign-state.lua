local answering = require("scenarios.lib.answering")
local further = require("scenarios.lib.further")
local principals = require("scenarios.lib.tasks.principals")

local ID, ROUNDS = "mrtr:state:bound-to-request", "test_input_required_result_multi_round"
local OTHER = "test_input_required_result_request_state"

---@param t Context
---@param client Client
---@return table<string, any> states of other kinds than a tool's first, by words for each
local function other_states(t, client)
  local states = {}
  if t:has_fixture(ROUNDS) and not t:stand_in(ROUNDS) then
    local second =
      client:request("tools/call", (answering.first_round(t, client, answering.params(t, ROUNDS))))
    states["the state of another tool's second round"] = values.get(second.result, "requestState")
  end
  local used = answering.call(client, answering.params(t, OTHER))
  states["a state that another tool has taken"] = not used.stand_in and used.sent.params.requestState or nil
  if t:has_fixture(answering.PROMPT) and not t:stand_in(answering.PROMPT) then
    local asked = client:request("prompts/get", answering.params(t, answering.PROMPT))
    states["the state of a prompt"] = values.get(asked.result, "requestState")
  end
  return states
end

return scenario {
  title = "A retry has the state that was given for another tool, or to another user",
  checks = { ID },
  run = function(t)
    local params = answering.params(t, "test_input_required_result_tampered_state")
    local other = answering.params(t, OTHER)
    local client = answering.client(t)
    answering.control(t, client, params)
    local retry = answering.first_round(t, client, params)
    local headers = further.is_due(t) and principals.other_user(t)
    if headers then
      local stranger = t:client({ capabilities = client.capabilities, headers = headers })
      local stolen = stranger:request("tools/call", retry, { deliberate = true })
      answering.refuses(t:check(ID), stolen, "the state of another user")
    end
    local foreign, asked = answering.first_round(t, client, other)

    if
      asked.stand_in and asked.sent.params.name == values.get(t:stand_in(params.name), "calls", 1, "tool")
    then
      t:skip('needs the stand-ins "elicitation" and "protected-state" to be different tools')
    end
    retry.requestState = foreign.requestState or t:skip("needs the fixture to give a state")
    local call = client:request("tools/call", retry, { deliberate = true })

    answering.refuses(t:check(ID, asked), call, "the state of " .. other.name)
    local others = further.is_due(t) and other_states(t, client) or {}
    for _, what in ipairs(values.keys(others)) do
      call = client:request(
        "tools/call",
        values.merge(retry, { requestState = others[what] }),
        { deliberate = true }
      )
      answering.refuses(t:check(ID), call, what)
    end
  end,
}
