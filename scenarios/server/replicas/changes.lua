local listening = require("scenarios.lib.listening")
local replicas = require("scenarios.lib.replicas")

-- How much later than its own replica another may tell of a change.
local SPREAD_MS = 1000

return scenario {
  title = "A resource changes on one replica while clients listen on each",
  added = 3,
  transport = "http",
  needs = { "replicas", "resources.subscribe" },
  circumstances = false,
  checks = { "replicas:changes:reach-all" },
  run = function(t)
    t:fixture("test_trigger_resource_update")
    local uri, listens = listening.resource(t, "replicas"), {}
    for replica in ipairs(t.job.urls) do
      listens[replica] =
        listening.acknowledged(t, t:client({ replica = replica }), { resourceSubscriptions = { uri } })
    end
    local told = listening.update(t, listens[1].client, uri) or t:skip("needs a server that tells of updates")

    for replica = 2, #listens do
      local heard = t:wait(function()
        return listening.heard(listens[replica].client, listening.UPDATED, uri)[1]
      end, t:scaled(SPREAD_MS))
      t:check("replicas:changes:reach-all", listens[replica], told):that(
        heard,
        ("the update of %s on %s too"):format(uri, replicas.name(t, replica)),
        ("only %s, where it was made, told of it"):format(replicas.name(t, 1))
      )
      if not heard then
        return
      end
    end
  end,
}
