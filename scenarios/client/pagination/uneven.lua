local pages = require("scenarios.lib.pages")

return scenario {
  title = "The pages of a listing are short, empty and long",
  since = "2024-11-05",
  checks = { "pagination:pages:any-size" },
  circumstances = { except = { "later-page" } },
  run = function(t)
    pages.check_all_followed(t, t:check("pagination:pages:any-size"), {
      { size = 3 },
      { size = 1, cursor = "short" },
      { size = 0, cursor = "empty" },
      { size = 120, cursor = "long" },
      { size = 0, cursor = "last" },
    })
  end,
}
