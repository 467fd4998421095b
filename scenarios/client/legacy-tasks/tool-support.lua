local Scripted = require("scenarios.lib.tasks.scripted")

return scenario {
  title = "The client chooses whether to call a tool as a task",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks", "tasks-auto" },
  checks = {
    "legacy-tasks:augment:only-if-declared",
    "legacy-tasks:tools:task-only-if-allowed",
    "legacy-tasks:tools:task-when-required",
  },
  cases = {
    required = { support = "required" },
    forbidden = { support = "forbidden" },
    unstated = { support = false },
    ["no-capability"] = { support = "required", capabilities = { tools = {} } },
    ["other-capability"] = { support = "optional", capabilities = { tools = {}, tasks = { list = {} } } },
  },
  run = function(t, case)
    local task = Scripted.new(t, { steps = { Scripted.COMPLETED }, support = case.support or nil })
    local server = task:server({ capabilities = case.capabilities })
    server:on("tools/call", rpc.error(protocol.INTERNAL_ERROR, { message = "Only the request matters" }))
    if not case.support then
      server.tools[Scripted.CALL.name].listed.execution = nil
    end
    local connection = task:connect(server)

    connection:request("tools/call", Scripted.CALL, { task = true })
    connection:request("tools/call", Scripted.CALL)

    local is_required = case.support == "required" and not case.capabilities
    for _, call in ipairs(is_required and {} or server:received("tools/call")) do
      t:check("legacy-tasks:tools:task-only-if-allowed", call):equal(call.params.task, nil, "task")
    end
  end,
}
