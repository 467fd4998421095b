local walks = require("scenarios.lib.walks")

return scenario {
  title = "The prompts are listed",
  since = "2024-11-05",
  needs = { "prompts" },
  official = { "prompts-list" },
  checks = { "prompts:capability:declared" },
  run = function(t)
    for _, page in ipairs(walks.follow(t:client(), "prompts/list").pages) do
      local prompts = values.get(page.result, "prompts")
      t:check("prompts:list:answered")
        :succeeded(page, "prompts/list")
        :value(json.type(prompts) == "array", "a list", "prompts", prompts)
    end
  end,
}
