local further = require("scenarios.lib.further")
local listening = require("scenarios.lib.listening")

return scenario {
  title = "Two resources change, and the client has subscribed to one of them",
  since = "2024-11-05",
  needs = { "resources.subscribe" },
  checks = { "subscriptions:resources:updates-delivered" },
  alone = "with-changes",
  run = function(t)
    t:fixture("test_trigger_resource_update")
    -- Only a server that compares URIs exactly tells these two apart, and finds the first again.
    local words = t:catalogue_has(3) and { "Wanted%20one", "wanted%20one" } or { "wanted", "unwanted" }
    local client, uri = t:client(), listening.resource(t, words[1])
    if protocol.is_modern(t.revision) then
      listening.acknowledged(t, client, { resourceSubscriptions = { uri } })
    else
      if not client:open_stream() then
        t:not_applicable("the server has no stream for updates")
      end
      t:control(client:request("resources/subscribe", { uri = uri }))
    end

    -- The rules judge an update of this one, which would come before that of the other.
    local unwanted = listening.resource(t, words[2])
    if unwanted ~= uri then
      listening.trigger(t, client, "test_trigger_resource_update", unwanted)
    end
    for _, near in ipairs(unwanted ~= uri and further.is_due(t) and { uri .. "base", uri:sub(1, -2) } or {}) do
      -- The fixture may refuse a URI that is not of its template.
      listening.change(t, client, "test_trigger_resource_update", near)
    end
    local told = listening.update(t, client, uri)

    t:check("subscriptions:resources:updates-delivered"):that(told, "an update of " .. uri, "none")
  end,
}
