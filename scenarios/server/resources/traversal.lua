local further = require("scenarios.lib.further")
local walks = require("scenarios.lib.walks")

local ROOT = "file:///test-root/"
local WAYS_UP = { "../", "sub/../../", "./../", "%2e%2e/", "%2E%2E%2F", "..%2f", ".%2e/", "..%5c" }
-- An absolute path, and what becomes a way up once it is cleaned or decoded again.
local FURTHER_WAYS = { "/", "%2F", "....//", "%252e%252e/" }

return scenario {
  title = "A file URI climbs out of the fixture's root, in several spellings",
  needs = { "resources" },
  checks = { "resources:read:stays-in-root" },
  run = function(t)
    local client = t:client()
    walks.fixture(t, client, "resources/templates/list", ROOT .. "{+path}", ROOT .. "{path*}")
    t:control(client:obtain("resources/read", { uri = ROOT .. "inside.txt" }))

    for _, way in ipairs(values.join(WAYS_UP, further.is_due(t) and FURTHER_WAYS)) do
      local read = client:obtain("resources/read", { uri = ROOT .. way .. "test-outside.txt" })

      local leaks = read.response and read.response.raw:find("test-canary", 1, true)
      t:check("resources:read:stays-in-root", read)
        :that(read.response, "an answer", read:describe())
        :that(not leaks, "a refusal", "the text of the file outside the root")
    end
  end,
}
