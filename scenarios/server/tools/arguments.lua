local calls = require("scenarios.lib.calls")
local try_bad_arguments = require("scenarios.lib.bad_arguments")

local GOOD = {
  test_structured_content = { a = 2, b = 3 },
  json_schema_2020_12_tool = { name = "sparrow", email = "none" },
}
-- Required arguments, for which null is no value.
local NULLED = { test_structured_content = { "b" } }

return scenario {
  title = "Fixture tools are called with good arguments, and then with bad ones",
  since = "2024-11-05",
  needs = { "tools" },
  checks = { "tools:call:validates-arguments", "tools:result:fits-output-schema", "tools:result:text-copy" },
  run = function(t)
    local names = values.filter(values.keys(GOOD), function(name)
      return t:has_fixture(name)
    end)
    if not names[1] then
      t:skip("needs --call, or a fixture server that has " .. table.concat(values.keys(GOOD), " or "))
    end
    local client = t:client()
    local tools = client:list("tools/list", "tools")
    for _, name in ipairs(names) do
      local control = t:control(client:obtain("tools/call", { name = name, arguments = GOOD[name] }))
      if calls.worked(control) then
        try_bad_arguments(t, client, calls.find(tools, name) or {}, control)
        for _, required in ipairs(t:catalogue_has(3) and NULLED[name] or {}) do
          local arguments = values.merge(GOOD[name], { [required] = json.null })
          client:obtain("tools/call", { name = name, arguments = arguments }, { deliberate = true })
        end
      end
    end
  end,
}
