-- A file of tests returns a table of functions by name. Each passes unless it raises an error.
local values = require("harness.lua.core.values")

return function(module)
  local tests, passed = require(module), true
  for _, name in ipairs(values.keys(tests)) do
    local ok, problem = xpcall(tests[name], function(raised)
      return debug.traceback(type(raised) == "table" and values.show(raised) or raised, 2)
    end)
    print(ok and "ok    " .. name or ("FAIL  %s\n%s"):format(name, problem))
    passed = passed and ok
  end
  return { passed = passed and next(tests) ~= nil }
end
