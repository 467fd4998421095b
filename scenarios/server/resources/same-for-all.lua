local check_same_for_all = require("scenarios.lib.same_for_all")

return scenario {
  title = "Two clients list the resources, and one of them makes other requests in between",
  needs = { "resources" },
  checks = { "resources:list:same-for-all" },
  run = function(t)
    check_same_for_all(t, t:check("resources:list:same-for-all"), "resources/list")
  end,
}
