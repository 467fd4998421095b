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

    local calls = {}
    for _, action in ipairs({ "decline", "cancel" }) do
      local call = answering.call(client, params, function()
        return { action = action }
      end)

      t:check(id, call)
        :that(call.response, "a response after " .. action, call:describe())
        :succeeded(client:request("tools/list"), "a later request")
      calls[action] = call
    end
    if t:catalogue_has(3) and (calls.decline.ok or calls.cancel.ok) then
      for _, call in pairs(calls) do
        local is_invalid = values.get(call.error, "code") == protocol.INVALID_PARAMS
        t:check(id, call):that(not is_invalid, "both decline and cancel are valid answers", call:describe())
      end
    end
  end,
}
