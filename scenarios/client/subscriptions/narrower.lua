local work = require("scenarios.lib.work")

return scenario {
  title = "The server acknowledges only a part of the filter, or none of it",
  needs = { "listen" },
  checks = { "subscriptions:listen:client:narrower-acknowledgment" },
  run = function(t)
    local server = t:server()
    local connection = work.begin_listening(t, server)
    local asked =
      { toolsListChanged = true, promptsListChanged = true, resourceSubscriptions = { "test://static-text" } }

    local grants = { { toolsListChanged = true }, {} }
    if t:catalogue_has(3) then
      table.insert(asked.resourceSubscriptions, "test://watched-resource")
      grants[1].resourceSubscriptions = { "test://watched-resource" }
    end
    for _, granted in ipairs(grants) do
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
