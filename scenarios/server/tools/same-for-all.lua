local probes = require("scenarios.lib.probes")
local walks = require("scenarios.lib.walks")

return scenario {
  title = "Two clients list the tools, and one of them makes other requests in between",
  needs = { "tools" },
  run = function(t)
    walks.check_same_for_all(t, t:check("tools:list:same-for-all"), "tools/list", function(client)
      probes.each(t, function() end, client)
    end)
  end,
}
