local calls = require("scenarios.lib.calls")
local further = require("scenarios.lib.further")
local schemas = require("requirements.lib.schemas")
local try_bad_arguments = require("scenarios.lib.bad_arguments")

local WHOLE = "tools:call:applies-whole-schema"

local GOOD = {
  test_structured_content = { a = 2, b = 3 },
  json_schema_2020_12_tool = { name = "sparrow", email = "none" },
}
-- Each makes good arguments bad: by a type, which the rules judge, or by another keyword.
local WRONG_TYPES = {
  test_structured_content = { b = json.null },
  json_schema_2020_12_tool = { address = { city = { wrong = "type" } } },
}
local BREACHES = {
  { "a value outside its enum", { contactMethod = "EMAIL?" } },
  { "no member that a condition requires", { contactMethod = "phone" } },
  { "a member that additionalProperties forbids", { mcpspar = "1" } },
}

---@param t Context
---@param client Client
---@param tool table
---@param good table
local function try_further(t, client, tool, good)
  local function call(arguments)
    return client:obtain("tools/call", { name = tool.name, arguments = arguments }, { deliberate = true })
  end
  call(values.merge(good, WRONG_TYPES[tool.name]))
  if tool.name ~= "json_schema_2020_12_tool" then
    return further.is_due(t) and call(nil)
  end
  for _, breach in
    ipairs(protocol.revision(t.revision).default_dialect and not t.circumstances and BREACHES or {})
  do
    local arguments = values.merge(good, breach[2])
    if schemas.apply(values.object(tool.inputSchema), arguments, t.revision) == "invalid" then
      local called = call(arguments)
      t:check(WHOLE, called):that(not calls.worked(called), "an error for " .. breach[1], called:describe())
    end
  end
end

return scenario {
  title = "Fixture tools are called with good arguments, and then with bad ones",
  since = "2024-11-05",
  needs = { "tools" },
  checks = {
    WHOLE,
    "tools:call:validates-arguments",
    "tools:result:fits-output-schema",
    "tools:result:text-copy",
  },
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
        local tool = calls.find(tools, name) or { name = name }
        try_bad_arguments(t, client, tool, control)
        if t:catalogue_has(3) then
          try_further(t, client, tool, GOOD[name])
        end
      end
    end
  end,
}
