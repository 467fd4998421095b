local answering = require("scenarios.lib.answering")

return scenario {
  title = "A retry whose state is good for one use is sent twice",
  checks = { "mrtr:state:single-use" },
  run = function(t)
    local params, client = answering.params(t, "test_input_required_result_single_use"), answering.client(t)
    local first = answering.control(t, client, params)

    local second = client:request("tools/call", first.sent.params)

    answering.refuses(t:check("mrtr:state:single-use", first), second, "the second use")
  end,
}
