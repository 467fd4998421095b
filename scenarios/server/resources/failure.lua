local walks = require("scenarios.lib.walks")

return scenario {
  title = "The code behind a resource fails",
  since = "2024-11-05",
  needs = { "resources" },
  checks = { "resources:read:failure-32603" },
  run = function(t)
    local client = t:client()
    walks.fixture(t, client, "resources/templates/list", "test://unreadable/{id}")

    local read = client:obtain("resources/read", { uri = "test://unreadable/1" })

    t:check("resources:read:failure-32603"):refused(read, protocol.INTERNAL_ERROR)
  end,
}
