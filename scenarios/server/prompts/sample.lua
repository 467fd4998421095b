local samples = require("scenarios.lib.samples")
local walks = require("scenarios.lib.walks")

local MOST_PROMPTS = 12

return scenario {
  title = "The first prompts are got, with their arguments made up",
  since = "2024-11-05",
  needs = { "prompts" },
  run = function(t)
    local client = t:client()
    local prompts = walks.follow(client, "prompts/list").entries
    samples.request_all(t, client, "prompts/get", samples.take(prompts, samples.get, MOST_PROMPTS))
  end,
}
