local driven = require("scenarios.lib.driven")

local URI = "test://watched-resource"
local FILTER = {
  toolsListChanged = true,
  promptsListChanged = true,
  resourcesListChanged = true,
  resourceSubscriptions = { URI },
}

return scenario {
  title = "Each list changes, and so does a resource that was subscribed to",
  since = "2024-11-05",
  checks = { "subscriptions:changes:reach-application" },
  run = function(t)
    local server = t:server()
    driven(t, "say what the application was told")
    local connection = t:control(t.subject:connect(server))
    if protocol.is_modern(t.revision) then
      t:control(connection:listen(FILTER))
    else
      t:control(connection:request("resources/subscribe", { uri = URI }))
      if not server:outlet() then
        t:skip("needs a client that opens the GET stream")
      end
    end

    for _, method in ipairs(values.keys(protocol.FILTER_MEMBER)) do
      local params = { uri = method == "notifications/resources/updated" and URI or nil }
      server:publish(method, params)

      local told = t:wait(function()
        return values.filter(connection.events, function(event)
          return event.message.method == method and values.get(event.message, "params", "uri") == params.uri
        end)[1]
      end)
      if
        t:check("subscriptions:changes:reach-application")
          :that(told, "the application gets " .. method, "it does not").broken
      then
        return
      end
    end
  end,
}
