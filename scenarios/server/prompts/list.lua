local walks = require("scenarios.lib.walks")

return scenario {
  title = "The prompts are listed",
  since = "2024-11-05",
  needs = { "prompts" },
  official = { "prompts-list" },
  checks = { "prompts:capability:declared", "prompts:list:answered" },
  run = function(t)
    walks.check_served(t:check("prompts:list:answered"), t:client(), "prompts/list")
  end,
}
