local pages = require("scenarios.lib.pages")

local FOLLOWED = "pagination:pages:followed-to-end"
local EVEN = { { size = 2 }, { size = 2, cursor = "second" }, { size = 2, cursor = "third" } }

return scenario {
  title = "A listing comes in three pages, or in one",
  since = "2024-11-05",
  checks = { "pagination:pages:followed-to-end" },
  cases = {
    tools = { method = "tools/list", layout = EVEN },
    prompts = { method = "prompts/list", layout = EVEN },
    resources = { method = "resources/list", layout = EVEN },
    templates = { method = "resources/templates/list", layout = EVEN },
    ["one-page"] = { method = "tools/list", layout = { { size = 3 } } },
  },
  circumstances = { except = { "later-page" } },
  run = function(t, case)
    local wants_all = case.method == "tools/list" and not t.by_hand and t:has("calls-each-tool")
    pages.check_followed(t, t:check(FOLLOWED), case.method, case.layout, wants_all)
  end,
}
