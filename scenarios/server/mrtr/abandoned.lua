local answering = require("scenarios.lib.answering")

return scenario {
  title = "Results that ask for input go without a retry",
  checks = { "mrtr:round:survives-abandonment" },
  run = function(t)
    local params, client =
      answering.params(t, "test_input_required_result_request_state"), answering.client(t)
    answering.control(t, client, params)
    local _, abandoned = answering.first_round(t, client, params)

    local check = t:check("mrtr:round:survives-abandonment", abandoned)
    check:succeeded(client:request("tools/list"), "another request")
    answering.completes(check, (answering.call(client, params)))
  end,
}
