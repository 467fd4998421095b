local answering = require("scenarios.lib.answering")

return scenario {
  title = "The user declines a form, and then cancels one",
  since = "2025-06-18",
  checks = { "elicitation:answer:refusal-handled", "input:request:completes-call" },
  run = function(t)
    local params, client = answering.params(t, answering.fixture(t, "elicitation")), answering.client(t)
    local id = protocol.is_modern(t.revision) and "elicitation:answer:refusal-handled"
      or "input:request:completes-call"
    answering.control(t, client, params)

    for _, action in ipairs({ "decline", "cancel" }) do
      local call = answering.call(client, params, function()
        return { action = action }
      end)

      t:check(id, call)
        :that(call.response, "a response after " .. action, call:describe())
        :succeeded(client:request("tools/list"), "a later request")
    end
  end,
}
