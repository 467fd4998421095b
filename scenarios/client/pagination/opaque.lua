local pages = require("scenarios.lib.pages")

local OPAQUE = "pagination:cursor:opaque"

local AWKWARD = {
  "a+b/c==",
  " padded ",
  "0",
  "007",
  "null",
  "false",
  '{"page": 2}',
  "%2F%20&x=1#y",
  "e\u{301}\u{1F426}\n\\",
  "MiXeD",
  ("long"):rep(2000),
}

return scenario {
  title = "The cursors look like numbers, JSON, Base64 and other things that invite tidying",
  since = "2024-11-05",
  checks = { "pagination:cursor:opaque" },
  circumstances = { except = { "later-page" } },
  run = function(t)
    local layout = { {} }
    for i, cursor in ipairs(AWKWARD) do
      layout[i + 1] = { cursor = cursor }
    end
    pages.check_all_followed(t, t:check(OPAQUE), layout)
  end,
}
