local walks = require("scenarios.lib.walks")

return scenario {
  title = "The resources and their templates are listed",
  since = "2024-11-05",
  needs = { "resources" },
  official = { "resources-list" },
  checks = { "resources:capability:declared", "resources:uri:well-formed" },
  run = function(t)
    local client = t:client()
    for _, page in ipairs(walks.follow(client, "resources/list").pages) do
      local resources = values.get(page.result, "resources")
      t:check("resources:list:answered")
        :succeeded(page, "resources/list")
        :value(json.type(resources) == "array", "a list", "resources", resources)
    end
    walks.follow(client, "resources/templates/list")
  end,
}
