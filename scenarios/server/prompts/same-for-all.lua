local check_same_for_all = require("scenarios.lib.same_for_all")

return scenario {
  title = "Two clients list the prompts, and one of them makes other requests in between",
  needs = { "prompts" },
  checks = { "prompts:list:same-for-all" },
  run = function(t)
    check_same_for_all(t, t:check("prompts:list:same-for-all"), "prompts/list")
  end,
}
