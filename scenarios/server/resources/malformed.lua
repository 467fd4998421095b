local content = require("requirements.lib.content")
local probes = require("scenarios.lib.probes")

local NOT_URIS = { { uri = "" }, { uri = "no scheme, and spaces" }, { uri = "://" }, { uri = 7 }, {} }

return scenario {
  title = "What is read is no URI",
  since = "2024-11-05",
  needs = { "resources" },
  checks = { "resources:read:validates-uri" },
  run = function(t)
    local client = t:client()
    t:control(client:request("resources/list"))

    for _, params in ipairs(NOT_URIS) do
      local read = client:obtain("resources/read", params, { deliberate = true })
      local is_refused = probes.is_refused(read)
      if is_refused or content.is_final(read) or not read.response then
        t:check("resources:read:validates-uri", read):that(is_refused, "a refusal", read:describe())
      end
    end
  end,
}
