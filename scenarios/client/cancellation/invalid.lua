local held_calls = require("scenarios.lib.held_calls")

return scenario {
  title = "Before its result, the server sends cancellations that are malformed or name no request of its own",
  since = "2024-11-05",
  checks = { "cancellation:notice:invalid-is-ignored" },
  run = function(t)
    local server = t:server()
    server:on("tools/call", function(call)
      call.deliberate = true
      for _, params in ipairs({
        { requestId = "absent" },
        { requestId = call.id },
        { requestId = json.null },
        { requestId = {} },
        {},
      }) do
        call:notify(held_calls.CANCELLED, params)
      end
      call:default()
    end)
    local connection = t.subject:connect(server)
    t:control(connection:request("tools/list"))

    local called = connection:request("tools/call", held_calls.PARAMS)

    t:arrived(server:received("tools/call")[1])
    t:check("cancellation:notice:invalid-is-ignored"):succeeded(called)
  end,
}
