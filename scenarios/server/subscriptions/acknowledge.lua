local listening = require("scenarios.lib.listening")

return scenario {
  title = "Two subscriptions open side by side, and each is acknowledged under its own id",
  added = 1,
  checks = { "subscriptions:listen:server:acknowledges-first" },
  cases = {
    ["number-ids"] = { ids = { 0, 41 } },
    ["string-ids"] = { ids = { "41", "listen/\u{3B1}" } },
  },
  run = function(t, case)
    local client = t:client()
    t:control(client:request("server/discover"))

    for _, id in ipairs(case.ids) do
      local listen = listening.open(
        t,
        client,
        { toolsListChanged = true, promptsListChanged = true },
        { id = id }
      )

      local acknowledgment = listen:acknowledgment()
      t:check(
        "subscriptions:listen:server:acknowledges-first",
        listen,
        client.notifications[#client.notifications]
      )
        :that(acknowledgment, "an acknowledgment for this listen first", listen:describe())
        :equal(values.get(acknowledgment, "meta", META.subscription_id), id, "subscriptionId")
    end
  end,
}
