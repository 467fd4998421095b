-- The shapes of the tasks of 2025-11-25. Those of the later extension are among its requirements.
local notation = require("harness.lua.mcp.shapes.notation")

---@param era ShapeEra
---@return table<string, Shape>
return function(era)
  return era.only("2025-11-25", {
    AsTask = { task = notation.optional { ttl = "integer?" } },
    Task = {
      taskId = "string",
      status = notation.one_of("working", "input_required", "completed", "failed", "cancelled"),
      statusMessage = "string?",
      createdAt = "string",
      lastUpdatedAt = "string",
      ttl = "integer|null",
      pollInterval = "integer?",
    },
    ["task handle"] = { "Result", task = "Task" },
    ["tasks/get"] = { "Request", taskId = "string" },
    ["tasks/get result"] = { "Result", "Task" },
    ["tasks/result"] = "tasks/get",
    ["tasks/result result"] = "Result",
    ["tasks/cancel"] = "tasks/get",
    ["tasks/cancel result"] = "tasks/get result",
    ["tasks/list"] = "PageRequest",
    ["tasks/list result"] = { "Page", tasks = "Task[]" },
    ["notifications/tasks/status"] = { "Notification", "Task" },
  }) or { AsTask = {} }
end
