local extension = require("scenarios.lib.tasks.extension")
local polls = require("scenarios.lib.tasks.polls")

return scenario {
  title = "A task waits for two answers, which come one at a time, and the first twice",
  needs = extension.NEEDS,
  official = { "tasks-mrtr-input" },
  checks = {
    "tasks:input:all-outstanding",
    "tasks:input:stray-answers-ignored",
    "tasks:input:update-resumes",
  },
  run = function(t)
    local client = extension.client(t)
    local id = extension.start(t, client, "multi_input")
    extension.await_input(t, client, id)
    local waiting = polls.watch(t, client, id, function(poll)
      return extension.keys(poll)[2]
    end)
    local first, second = table.unpack(extension.keys(waiting))
    t:check("tasks:input:all-outstanding", waiting)
      :value(second, "both requests", "the keys", extension.keys(waiting))

    local update = second and extension.answer(client, waiting, { first })
    if not (update and update.ok) then
      client:request("tasks/cancel", { taskId = id })
      return
    end
    local halfway = t:control(client:request("tasks/get", { taskId = id }))
    t:check("tasks:input:all-outstanding", update, halfway):value(
      values.has(extension.keys(halfway), second),
      values.show(second) .. " among them",
      "the keys",
      extension.keys(halfway)
    )

    local repeated = extension.answer(client, waiting, { first })
    local unmoved = t:control(client:request("tasks/get", { taskId = id }))
    t:check("tasks:input:stray-answers-ignored", update, unmoved)
      :succeeded(repeated, "the repeated update")
      :equal(polls.status(unmoved), polls.status(halfway), "status")

    local last = t:control(extension.answer(client, waiting, { second }))
    local ended = polls.watch(t, client, id)
    t:check("tasks:input:update-resumes", last, ended):equal(polls.status(ended), "completed", "status")
  end,
}
