local held_calls = require("scenarios.lib.held_calls")

local STEPS = { 0, 0.5, 2, 3 }

return scenario {
  title = "Several reports of progress and the response come in one write",
  since = "2024-11-05",
  checks = {
    "progress:report:delivered-before-result",
    "progress:token:sent-when-wanted",
    "progress:token:type",
  },
  -- An SDK may report an input round as progress of its own.
  circumstances = { except = { "retry" } },
  run = function(t)
    local server, connection = held_calls.setting(t)
    local outcome, call = held_calls.start(t, server, connection, { progress = true })
    local token = call.meta.progressToken
    t:check("progress:token:sent-when-wanted", call):value(token ~= nil, "a token", "progressToken", token)

    local messages = {}
    for i, done in ipairs(token ~= nil and STEPS or {}) do
      messages[i] = {
        jsonrpc = "2.0",
        method = "notifications/progress",
        params = { progressToken = token, progress = done },
      }
    end
    table.insert(messages, call:response({ content = json.array() }))
    held_calls.answer_at_once(call, messages)
    outcome:wait()
    if token == nil then
      return
    end
    connection:request("prompts/list")

    t:check("progress:report:delivered-before-result")
      :succeeded(outcome)
      :equal(held_calls.progress_seen(outcome), STEPS, "the progress that the application saw")
      :equal(values.get(held_calls.events(connection, "error"), 1, "message"), nil, "an error")
  end,
}
