local extension = require("scenarios.lib.tasks.extension")
local polls = require("scenarios.lib.tasks.polls")

return scenario {
  title = "A task is cancelled while it waits for input, which then comes all the same",
  needs = extension.NEEDS,
  added = 3,
  circumstances = false,
  checks = { "tasks:cancel:acknowledged", "tasks:input:stray-answers-ignored" },
  run = function(t)
    local client = extension.client(t)
    local task = { taskId = extension.start(t, client, "confirm_delete", { filename = "nothing" }) }
    local waiting = extension.await_input(t, client, task.taskId)

    t:check("tasks:cancel:acknowledged"):succeeded(client:request("tasks/cancel", task), "tasks/cancel")
    local cancelled = client:request("tasks/get", task)
    if polls.status(cancelled) ~= "cancelled" then
      return
    end

    -- The server may refuse the answers, or have forgotten the task.
    local update = extension.answer(client, waiting, extension.keys(waiting))
    local after = client:request("tasks/get", task)
    if after.ok then
      t:check("tasks:input:stray-answers-ignored", cancelled, update, after)
        :equal(polls.status(after), "cancelled", "status")
    end
  end,
}
