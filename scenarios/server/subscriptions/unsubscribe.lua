local listening = require("scenarios.lib.listening")

return scenario {
  title = "A resource changes before the client unsubscribes, and after",
  through = "2025-11-25",
  needs = { "resources.subscribe" },
  checks = { "subscriptions:resources:subscribed-only" },
  alone = "with-changes",
  run = function(t)
    t:fixture("test_trigger_resource_update")
    local client, uri = t:client(), listening.resource(t, "dropped")
    local _ = client:open_stream() or t:not_applicable("the server has no stream for updates")
    t:control(client:request("resources/subscribe", { uri = uri }))
    -- A server may refuse a second subscription, and one unsubscribe ends the updates whether it does or not.
    _ = t:catalogue_has(3) and client:request("resources/subscribe", { uri = uri }, { deliberate = true })
    _ = listening.update(t, client, uri) or t:skip("needs a server that tells of updates")

    local unsubscribed = t:control(client:request("resources/unsubscribe", { uri = uri }))
    listening.flush(t, client)
    local before = #listening.heard(client, listening.UPDATED, uri)
    listening.trigger(t, client, "test_trigger_resource_update", uri)
    listening.flush(t, client)

    local late = listening.heard(client, listening.UPDATED, uri)[before + 1]
    t:check("subscriptions:resources:subscribed-only", unsubscribed, late)
      :that(not late, "no more updates of " .. uri, "one came")
  end,
}
