-- Declares a fault of either role that the transport has no part in, and that is therefore tried on one.
local values = require("harness.lua.core.values")

---@param requirement? string none for a legal variant
---@param name string
---@param scenario string|string[]
---@param apply fun()
---@param more? table further members
---@return Mutation
return function(requirement, name, scenario, apply, more)
  local fields = { requirement = requirement, name = name, scenario = scenario, apply = apply }
  return values.merge({ transport = "stdio" }, fields, more)
end
