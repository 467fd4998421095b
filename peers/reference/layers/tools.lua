-- Validates a tool's structured result against the outputSchema with which the tool was listed.
local schema = require("native.schema")
local values = require("harness.lua.core.values")

local get = values.get

---@param output table
---@param result table
---@return string? objection
local function object_to(output, result)
  if result.isError == true or result.task or (result.resultType or "complete") ~= "complete" then
    return nil
  elseif result.structuredContent == nil then
    return "the tool has an outputSchema, but gave no structuredContent"
  end
  local answer, problem = schema.compile(output):validate(result.structuredContent)
  local words = answer == "invalid" and "structuredContent%s has to be %s"
    or "structuredContent%s cannot be validated: %s"
  return problem and words:format(problem.pointer, problem.words)
end

---@type Layer
return {
  rank = 30,
  request = function(application, proceed, command)
    local report = proceed(command)
    local outputs = application.state.output_schemas or {}
    application.state.output_schemas = outputs
    for _, tool in ipairs(command.method == "tools/list" and values.array(get(report.result, "tools")) or {}) do
      outputs[get(tool, "name") or ""] = get(tool, "outputSchema")
    end
    local output = command.method == "tools/call" and outputs[command.params.name]
    local objection = output and values.is_object(report.result) and object_to(output, report.result)
    return objection and { error = { message = objection } } or report
  end,
}
