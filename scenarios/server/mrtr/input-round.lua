local answering = require("scenarios.lib.answering")
local answers = require("peers.client.answers")
local further = require("scenarios.lib.further")
local input_messages = require("requirements.lib.input_messages")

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
  added = 1,
  checks = {
    "mrtr:result:has-requests-or-state",
    "mrtr:result:known-input-kinds",
    "mrtr:round:completes",
    "mrtr:round:own-answers",
    "mrtr:round:takes-answers",
  },
  cases = {
    tool = using("elicitation", { "basic-elicitation", "result-type" }),
    ["tool-with-state"] = using("request_state", { "request-state" }, { has_boolean = true }),
    prompt = using("prompt", { "non-tool-request" }, { method = "prompts/get" }),
    sampling = using("sampling", { "basic-sampling" }, { added = 2 }),
    roots = using("list_roots", { "basic-list-roots" }, { added = 2 }),
    ["several-inputs"] = using("multiple_inputs", { "multiple-input-requests" }, { added = 2 }),
    ["two-rounds"] = using("multi_round", { "multi-round" }, { added = 2, has_second_round = true }),
  },
  run = function(t, case)
    local params, method = answering.params(t, case.fixture), case.method or "tools/call"
    local client = answering.client(t)
    local retry, asked = answering.first_round(t, client, params, method)

    local call = client:request(method, retry)
    if case.has_second_round and input_messages.asks(call.result) then
      call = client:request(method, answers.retry_params(client, params, call.result))
    end

    local last = answering.finish(params, call, true)
    if answering.completes(t:check("mrtr:round:completes", asked), last).broken or call.stand_in then
      return
    end
    t:check("mrtr:round:takes-answers", call):that(last == call, "a final result", "it asked again")

    if not (further.is_due(t) and last == call) then
      return
    end
    local anew = client:request(method, params)
    t:check("mrtr:round:own-answers", call, anew)
      :value(
        not answering.completed(anew),
        "a new call is asked, as the first was",
        "the result",
        anew.result
      )
    if case.has_boolean then
      client.form_values = { ok = false }
      local denied = answering.call(client, params)
      local is_refused = input_messages.asks(denied.result)
        or values.get(denied.error, "code") == protocol.INVALID_PARAMS
      t:check("mrtr:round:completes", denied)
        :that(not is_refused, "false is taken for an answer", denied:describe())
    end
  end,
}
