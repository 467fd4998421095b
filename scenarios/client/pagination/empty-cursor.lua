local pages = require("scenarios.lib.pages")

return scenario {
  title = "The cursor of the third page is the empty string",
  checks = { "pagination:cursor:empty-is-followed" },
  circumstances = { except = { "later-page" } },
  run = function(t)
    local layout = { {}, { cursor = "second" }, { cursor = "" }, { cursor = "fourth" } }
    pages.check_all_followed(t, t:check("pagination:cursor:empty-is-followed"), layout)
  end,
}
