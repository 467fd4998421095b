local answering = require("scenarios.lib.answering")
local further = require("scenarios.lib.further")
local inputs = require("harness.lua.mcp.inputs")

return scenario {
  title = "A retry has answers that nobody asked for",
  official = { "input-required-result-ignore-extra-params" },
  checks = { "mrtr:responses:ignores-surplus" },
  run = function(t)
    local params, client = answering.params(t, answering.fixture(t, "elicitation")), answering.client(t)
    answering.control(t, client, params)
    local retry = answering.first_round(t, client, params)

    local responses =
      { unasked = inputs.ANSWERS[inputs.ELICITATION], nor_this = inputs.ANSWERS[inputs.ROOTS] }
    for key, answer in pairs(retry.inputResponses or {}) do
      responses[key] = values.merge(answer, { remark = "unknown" })
    end
    local call = client:request("tools/call", values.merge(retry, { inputResponses = responses }))

    answering.completes(t:check("mrtr:responses:ignores-surplus"), answering.finish(params, call))

    local name = answering.PROMPT
    if further.is_due(t) and t:has_fixture(name) and not t:stand_in(name) then
      local again = answering.first_round(t, client, answering.params(t, name), "prompts/get")
      again.inputResponses = values.merge(again.inputResponses, { unasked = responses.unasked })
      answering.completes(t:check("mrtr:responses:ignores-surplus"), client:request("prompts/get", again))
    end
  end,
}
