local probes = require("scenarios.lib.probes")
local walks = require("scenarios.lib.walks")

return scenario {
  title = "Two clients list the prompts, and one of them makes other requests in between",
  needs = { "prompts" },
  run = function(t)
    walks.check_same_for_all(t, t:check("prompts:list:same-for-all"), "prompts/list", function(client)
      probes.each(t, function() end, client)
    end)
  end,
}
