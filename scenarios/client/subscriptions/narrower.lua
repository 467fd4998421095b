return scenario {
  title = "The server acknowledges only a part of the filter, or none of it",
  needs = { "listen" },
  checks = { "subscriptions:listen:client:narrower-acknowledgment" },
  run = function(t)
    local server = t:server()
    local connection = t:control(t.subject:connect(server))
    local asked =
      { toolsListChanged = true, promptsListChanged = true, resourceSubscriptions = { "test://static-text" } }

    for _, granted in ipairs({ { toolsListChanged = true }, {} }) do
      server:once("subscriptions/listen", function(call)
        call.honoured = granted
        call:notify(protocol.ACKNOWLEDGED, { notifications = granted })
      end)
      local subscription = connection:listen(asked)

      t:arrived(server:received("subscriptions/listen")[1])
      local check = t:check("subscriptions:listen:client:narrower-acknowledgment", subscription)
      if subscription.ok then
        check:equal(values.get(subscription.result, "filter"), granted, "the application's filter")
      else
        check:failed(subscription)
      end
      check:succeeded(connection:request("prompts/list"), "a later request")
    end
  end,
}
