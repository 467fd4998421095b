local walks = require("scenarios.lib.walks")

return scenario {
  title = "A fixture tool that is known to be on the last page is looked for",
  since = "2024-11-05",
  needs = { "tools" },
  checks = { "pagination:listing:complete" },
  run = function(t)
    t:fixture("test_first_page")

    local walk = walks.follow(t:client(), "tools/list")

    t:check("pagination:listing:complete", t:control(walk.last)):that(
      values.has(walk.keys, "test_last_page"),
      "the tool test_last_page",
      "a listing that ends without it"
    )
  end,
}
