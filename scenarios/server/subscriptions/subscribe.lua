local probes = require("scenarios.lib.probes")

local WATCHED = "test://watched-resource"

return scenario {
  title = "The client subscribes to a listed resource, and unsubscribes",
  through = "2025-11-25",
  needs = { "resources.subscribe" },
  official = { "resources-subscribe", "resources-unsubscribe" },
  checks = { "subscriptions:resources:subscribe-served" },
  run = function(t)
    local client, uri = t:client(), nil
    probes.demand_own_state(t, client, "resources/unsubscribe")
    for _, resource in ipairs(client:list("resources/list", "resources")) do
      local listed = values.get(resource, "uri")
      uri = (listed == WATCHED or not uri and type(listed) == "string") and listed or uri
    end
    local params = { uri = uri or t:skip("needs a server that lists a resource") }

    local subscribed = client:request("resources/subscribe", params)

    local code = values.get(subscribed.error, "code")
    if code and code ~= protocol.METHOD_NOT_FOUND and uri ~= WATCHED then
      t:skip("needs a resource that can be subscribed to; the first met with " .. subscribed:describe())
    end
    t:check("subscriptions:resources:subscribe-served")
      :succeeded(subscribed, "subscribing")
      :succeeded(client:request("resources/unsubscribe", params), "unsubscribing")
  end,
}
