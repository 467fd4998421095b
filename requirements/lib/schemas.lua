-- Turning the validator's answers into verdicts.
local protocol = require("harness.lua.mcp.protocol")
local schema = require("native.schema")
local values = require("harness.lua.core.values")

local schemas = {}

local compiled = values.once_for_each(schema.compile)

---Validates by a subject's schema. Where the revision has no default dialect, the kinder answer counts.
---@param source table
---@param value any
---@param revision string
---@return SchemaAnswer
---@return SchemaProblem?
function schemas.apply(source, value, revision)
  local validator = compiled(source)
  local answer, problem = validator:validate(value)
  if answer == "valid" or protocol.revision(revision).default_dialect then
    return answer, problem
  end
  local as_draft_7, other = schema.compile(source, "draft-07"):validate(value)
  if as_draft_7 == "invalid" and answer == "unknown" and validator:soundness() == "valid" then
    return answer, problem
  end
  return as_draft_7, other
end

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
