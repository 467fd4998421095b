-- Turns selftest's runs of the reference client into runs of the reference host, which has no driver.
local json = require("native.json")
local values = require("harness.lua.core.values")

---@param test table
---@return boolean
local function needs_watching(test)
  return test.file == "client/recovery" or (test.scenarios[1] or ""):find("watching$") ~= nil
end

---@param tests table[] as harness/lua/commands/selftest.lua lists them
---@return table[]
return function(tests)
  local kept = json.array()
  for _, test in ipairs(tests) do
    if test.role == "client" then
      kept[#kept + 1] = values.merge(test, { manner = needs_watching(test) and "watch" or "work" })
    end
  end
  return kept
end
