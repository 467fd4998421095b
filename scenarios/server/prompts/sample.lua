local samples = require("scenarios.lib.samples")
local walks = require("scenarios.lib.walks")

local MOST_PROMPTS = 12

return scenario {
  title = "The first prompts are got, with their arguments made up",
  since = "2024-11-05",
  needs = { "prompts" },
  run = function(t)
    local client = t:client()
    for _, params in
      ipairs(samples.take(walks.follow(client, "prompts/list").entries, samples.get, MOST_PROMPTS))
    do
      client:request("prompts/get", params)
    end
  end,
}
