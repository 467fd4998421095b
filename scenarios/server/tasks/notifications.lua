local extension = require("scenarios.lib.tasks.extension")
local further = require("scenarios.lib.further")
local polls = require("scenarios.lib.tasks.polls")

local VERBOSE = { progressToken = "task-progress", ["io.modelcontextprotocol/logLevel"] = "debug" }

return scenario {
  title = "A client subscribes to one of two tasks, which then go on",
  needs = extension.NEEDS,
  official = { "tasks-status-notifications" },
  checks = {
    "tasks:input:all-outstanding",
    "tasks:notifications:match-polls",
    "tasks:notifications:only-requested",
    "tasks:notifications:status-only",
    "tasks:state:has-payload",
  },
  run = function(t)
    local client = extension.client(t)
    local params =
      { name = t:fixture("confirm_delete"), arguments = { filename = "nothing" }, _meta = VERBOSE }
    local watched = extension.id_of(t, client:request("tools/call", params))
    local other = extension.start(t, client, params.name, params.arguments)

    local listen = client:listen({ taskIds = { watched } })
    local is_agreed =
      values.has(values.get(listen:acknowledgment(), "params", "notifications", "taskIds"), watched)
    for _, id in ipairs({ other, watched }) do
      if id == watched and further.is_due(t) and not t:stand_in(params.name) then
        local poll = t:control(client:request("tasks/get", { taskId = id }))
        t:check("tasks:input:all-outstanding", poll)
          :that(polls.status(poll) ~= "completed", "a task that waits for its own answer", "it has completed")
      end
      t:control(extension.answer(client, extension.await_input(t, client, id)))
      polls.to_end(t, client, id)
    end
    t:control(client:request("server/discover"))
    listen:abort()
    if not is_agreed then
      t:not_applicable("the server sends no task notifications")
    end
  end,
}
