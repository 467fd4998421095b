local driven = require("scenarios.lib.driven")
local work = require("scenarios.lib.work")

local FILTERS =
  { { toolsListChanged = true }, { promptsListChanged = true }, { resourcesListChanged = true } }

return scenario {
  title = "Three subscriptions share a stream, and are acknowledged out of order",
  transport = "stdio",
  needs = { "listen" },
  checks = { "subscriptions:listen:client:correlates" },
  run = function(t)
    local server = t:server()
    local connection = work.begin_listening(t, server)
    server:on("subscriptions/listen", function() end)
    driven(t, "say what each subscription was told")
    local subscriptions, listens = {}, {}
    for i, filter in ipairs(FILTERS) do
      subscriptions[i] = connection:follow({ command = "listen", filter = filter })
      listens[i] = server:await("subscriptions/listen", i)
        or t:skip("needs a client that can open several subscriptions")
    end

    -- Neither the oldest nor the newest comes first.
    for _, i in ipairs({ 2, 3, 1 }) do
      listens[i]:default()
    end

    for i, subscription in ipairs(subscriptions) do
      t:check("subscriptions:listen:client:correlates", listens[i])
        :received(subscription:wait(), { filter = FILTERS[i] })
    end
  end,
}
