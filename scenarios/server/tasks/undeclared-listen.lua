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
    if not control:acknowledgment() then
      t:skip("needs the server to accept a subscription to a task, but that met with " .. control:describe())
    end
    control:abort()

    local refusal = client:listen(filter, extension.declaring({}))

    t:check("tasks:errors:undeclared-listen-32021", control):refused(refusal, protocol.MISSING_CAPABILITY)
    refusal:abort()
  end,
}
