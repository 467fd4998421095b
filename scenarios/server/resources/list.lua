local walks = require("scenarios.lib.walks")

return scenario {
  title = "The resources and their templates are listed",
  since = "2024-11-05",
  needs = { "resources" },
  official = { "resources-list" },
  checks = { "resources:capability:declared", "resources:list:answered", "resources:uri:well-formed" },
  run = function(t)
    local client = t:client()
    walks.check_served(t:check("resources:list:answered"), client, "resources/list")
    walks.follow(client, "resources/templates/list")
  end,
}
