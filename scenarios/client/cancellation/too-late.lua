local held_calls = require("scenarios.lib.held_calls")

return scenario {
  title = "The application cancels a call whose result it already has",
  since = "2024-11-05",
  needs = { "cancel" },
  checks = { "cancellation:notice:names-own-request" },
  run = function(t)
    local server = t:server()
    local connection = t.subject:connect(server)
    local over = t:control(connection:request("tools/call", held_calls.PARAMS))

    over:cancel()
    t:control(connection:request("prompts/list"))

    local notice = held_calls.notice_for(t:arrived(server:received("tools/call")[1]))
    t:check("cancellation:notice:names-own-request", over, notice):that(not notice, "no cancellation", "one")
  end,
}
