local gateways = require("scenarios.lib.gateways")

local UPDATED = "notifications/resources/updated"
local OTHER = "test://relay/other"

return scenario {
  title = "Two clients subscribe to different resources, and each of those changes",
  since = "2024-11-05",
  transport = "http",
  added = 3,
  needs = { "resources.subscribe" },
  checks = { "gateway:clients:own-notifications" },
  ---@param t GatewayContext
  run = function(t, case)
    local server = gateways.server(t, case)
    server.resources[OTHER] = { listed = { name = "other_one", uri = OTHER } }
    local watchers = {}
    for i, name in ipairs({ gateways.RESOURCE, OTHER }) do
      local user = gateways.user(t)
      local uri = t:listed(user.client, "resources/list", name).uri
      user:open_stream()
      watchers[i] =
        { user = user, name = name, uri = uri, asking = user:subscribe({ resourceSubscriptions = { uri } }) }
    end
    local function told(watcher, about)
      return watcher.user:told(UPDATED, function(params)
        return params.uri == about.uri
      end)
    end

    -- What strays from the first change comes before the second, on the same stream.
    for _, watcher in ipairs(watchers) do
      watcher.seen, watcher.sent = gateways.announce(t, UPDATED, { uri = watcher.name }, function()
        return told(watchers[1], watcher) or told(watchers[2], watcher)
      end)
      if not watcher.seen then
        t:skip("needs a gateway that passes on resource updates")
      end
    end
    for i, watcher in ipairs(watchers) do
      watchers[3 - i].user:call()
      local stray = told(watchers[3 - i], watcher)
      t:check(
        "gateway:clients:own-notifications",
        gateways.of("the subscriber", watcher.asking and watcher.asking.request),
        watcher.sent,
        gateways.of("the other client", stray)
      ):that(not stray, "the update at its subscriber alone", "it came out at the other client")
    end
  end,
}
