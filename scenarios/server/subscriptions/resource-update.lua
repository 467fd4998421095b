local listening = require("scenarios.lib.listening")

return scenario {
  title = "Two resources change, and the client has subscribed to one of them",
  since = "2024-11-05",
  needs = { "resources.subscribe" },
  checks = { "subscriptions:resources:updates-delivered" },
  alone = "with-changes",
  run = function(t)
    t:fixture("test_trigger_resource_update")
    local client, uri = t:client(), listening.resource(t, "wanted")
    if protocol.is_modern(t.revision) then
      listening.acknowledged(t, client, { resourceSubscriptions = { uri } })
    else
      local _ = client:open_stream() or t:not_applicable("the server has no stream for updates")
      t:control(client:request("resources/subscribe", { uri = uri }))
    end

    -- The rules judge an update of this one, which would come before that of the other.
    local unwanted = listening.resource(t, "unwanted")
    local _ = unwanted ~= uri and listening.trigger(t, client, "test_trigger_resource_update", unwanted)
    local told = listening.update(t, client, uri)

    t:check("subscriptions:resources:updates-delivered"):that(told, "an update of " .. uri, "none")
  end,
}
