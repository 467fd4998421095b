local work = require("scenarios.lib.work")

return scenario {
  title = "The server completes a subscription with its result, or cancels it",
  needs = { "listen" },
  added = 1,
  checks = { "subscriptions:listen:client:graceful-close" },
  cases = {
    ["at-once"] = {},
    ["after-a-change"] = { change = "notifications/tools/list_changed" },
    cancelled = { added = 2, is_cancelled = true, transport = "stdio" },
  },
  run = function(t, case)
    local server = t:server()
    local connection = work.begin_listening(t, server)
    local subscription = t:control(connection:listen({ toolsListChanged = true }))
    local listen = t:arrived(server:await("subscriptions/listen"))

    if case.change then
      listen:notify(case.change)
    end
    if case.is_cancelled then
      listen:notify("notifications/cancelled", { requestId = listen.id })
    else
      listen:result()
    end

    -- With no result, the application may be told of either kind of end.
    local ending = subscription:ending()
    t:check("subscriptions:listen:client:graceful-close")
      :equal(ending, case.is_cancelled and ending == "lost" and "lost" or "graceful", "the ending")
      :succeeded(connection:request("prompts/list"), "a later request")
  end,
}
