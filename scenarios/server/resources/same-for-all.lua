local probes = require("scenarios.lib.probes")
local walks = require("scenarios.lib.walks")

return scenario {
  title = "Two clients list the resources, and one of them makes other requests in between",
  needs = { "resources" },
  run = function(t)
    walks.check_same_for_all(t, t:check("resources:list:same-for-all"), "resources/list", function(client)
      probes.each(t, function() end, client)
    end)
  end,
}
