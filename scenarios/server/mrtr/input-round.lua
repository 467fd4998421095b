local answering = require("scenarios.lib.answering")
local answers = require("peers.client.answers")
local traffic = require("peers.input.traffic")

---@param suffix string of the fixture's name
---@param official string[] ends of the names in the official suite
---@param more? table
---@return table case
local function using(suffix, official, more)
  for i, name in ipairs(official) do
    official[i] = "input-required-result-" .. name
  end
  return values.merge({ fixture = "test_input_required_result_" .. suffix, official = official }, more)
end

return scenario {
  title = "A fixture asks for input, and completes when it is answered",
  checks = { "mrtr:result:has-requests-or-state", "mrtr:result:known-input-kinds" },
  cases = {
    tool = using("elicitation", { "basic-elicitation", "result-type" }),
    ["tool-with-state"] = using("request_state", { "request-state" }),
    prompt = using("prompt", { "non-tool-request" }, { method = "prompts/get" }),
    sampling = using("sampling", { "basic-sampling" }),
    roots = using("list_roots", { "basic-list-roots" }),
    ["several-inputs"] = using("multiple_inputs", { "multiple-input-requests" }),
    ["two-rounds"] = using("multi_round", { "multi-round" }, { has_second_round = true }),
  },
  run = function(t, case)
    local params, method = answering.params(t, case.fixture), case.method or "tools/call"
    local client = answering.client(t)
    local retry, asked = answering.first_round(t, client, params, method)

    local call = client:request(method, retry)
    if case.has_second_round and traffic.asks(call.result) then
      call = client:request(method, answers.retry_params(client, params, call.result))
    end

    answering.completes(t:check("mrtr:round:completes", asked), call)
  end,
}
