local extension = require("scenarios.lib.tasks.extension")
local polls = require("scenarios.lib.tasks.polls")

return scenario {
  title = "A subscription to tasks does not declare the extension",
  needs = extension.NEEDS,
  checks = { "tasks:errors:undeclared-listen-32021" },
  run = function(t)
    local client = extension.client(t)
    local filter = { taskIds = { extension.any_task(t, client) or polls.UNKNOWN_ID } }
    local control = client:listen(filter)
    local agreed = values.get(control:acknowledgment(), "params", "notifications", "taskIds")
    control:abort()
    -- A server that has no task notifications acknowledges any listen, and leaves taskIds out.
    if not values.has(agreed, filter.taskIds[1]) then
      t:skip("needs the server to agree to notifications of a task, but that met with " .. control:describe())
    end

    -- A server may look for the extension only when nothing else is asked for.
    filter = values.merge(filter, { toolsListChanged = t:catalogue_has(3) or nil })
    local refusal = client:listen(filter, extension.declaring({}))

    t:check("tasks:errors:undeclared-listen-32021", control):refused(refusal, protocol.MISSING_CAPABILITY)
    refusal:abort()
  end,
}
