local further = require("scenarios.lib.further")
local listening = require("scenarios.lib.listening")

return scenario {
  title = "Two subscriptions open side by side, and each is acknowledged under its own id",
  added = 1,
  checks = { "subscriptions:listen:server:acknowledges-first" },
  cases = {
    ["number-ids"] = { ids = { 0, 41 }, further_ids = { -1, (1 << 53) - 1 } },
    ["string-ids"] = { ids = { "41", "listen/\u{3B1}" }, further_ids = { "" } },
  },
  run = function(t, case)
    local client = t:client()
    t:control(client:request("server/discover"))

    for i, id in ipairs(values.join(case.ids, further.cases(t, case.further_ids))) do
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
      -- A server may limit how many are open.
      if i >= #case.ids and further.is_due(t) then
        listen:abort()
      end
    end
  end,
}
