local Scripted = require("scenarios.lib.tasks.scripted")
local builders = require("peers.server.builders")
local validation = require("scenarios.lib.validation")

local ID, SOURCE = "tools:result:validated", validation.around({ type = "number" })

---@param t Context
---@param value table
---@return Validated
local function through_task(t, value)
  local result = values.merge(builders.tool_result(json.encode(value)), { structuredContent = value })
  local task = Scripted.new(t, { steps = { Scripted.COMPLETED }, ending = { result = result } })
  local server = task:server()
  server.tools[Scripted.CALL.name].listed.outputSchema = SOURCE
  server:on(task.is_modern and "tasks/get" or "tasks/result", function(call)
    call.deliberate = true
    task:answer(call)
  end)
  return validation.ruling_of(task:settle(task:call(task:connect(server))))
end

return scenario {
  title = "A task ends with a result that does not fit the tool's outputSchema",
  since = "2025-11-25",
  added = 3,
  circumstances = false,
  checks = { ID },
  run = function(t)
    validation.control(t, function(_, value)
      return through_task(t, value)
    end)
    validation.in_use(t)
    validation.expect(
      t:check(ID),
      through_task(t, { it = {} }),
      false,
      "as without a task, an object for a number"
    )
  end,
}
