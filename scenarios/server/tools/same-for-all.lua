local check_same_for_all = require("scenarios.lib.same_for_all")

return scenario {
  title = "Two clients list the tools, and one of them makes other requests in between",
  needs = { "tools" },
  checks = { "tools:list:same-for-all" },
  run = function(t)
    check_same_for_all(t, t:check("tools:list:same-for-all"), "tools/list")
  end,
}
