-- Turning the validator's answers into verdicts.
local values = require("harness.runtime.values")

local schemas = {}

---An answer of "unknown" is neither a pass nor an alarm.
---@param check Check
---@param place string what the problem's pointer starts from
---@param answer SchemaAnswer
---@param problem? SchemaProblem
---@return Check
function schemas.report(check, place, answer, problem)
  if answer == "valid" then
    return check:that(true, "a valid value")
  elseif answer == "invalid" and problem then
    local pointer = values.clip(place .. problem.pointer)
    return check:value(false, pointer .. " to be " .. values.clip(problem.words), pointer, problem.observed)
  end
  return check
end

return schemas
