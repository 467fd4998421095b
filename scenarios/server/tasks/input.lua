local extension = require("scenarios.lib.tasks.extension")
local further = require("scenarios.lib.further")
local polls = require("scenarios.lib.tasks.polls")

local STRAY = { ["never-issued"] = { action = "decline" } }

return scenario {
  title = "A task waits for an answer, and gets one that it did not ask for first",
  needs = extension.NEEDS,
  official = { "tasks-mrtr-input" },
  checks = {
    "tasks:input:all-outstanding",
    "tasks:input:stray-answers-ignored",
    "tasks:input:update-resumes",
    "tasks:update:acknowledged",
  },
  run = function(t)
    local client = extension.client(t)
    local id = extension.start(t, client, "confirm_delete", { filename = "nothing" })
    local task, waiting = { taskId = id }, extension.await_input(t, client, id)

    local again = t:control(client:request("tasks/get", task))
    t:check("tasks:input:all-outstanding", waiting, again)
      :equal(extension.keys(again), extension.keys(waiting), "the keys")

    local stray = client:request(
      "tasks/update",
      { taskId = id, inputResponses = STRAY },
      { deliberate = true }
    )
    local unmoved = t:control(client:request("tasks/get", task))
    t:check("tasks:input:stray-answers-ignored", again, unmoved)
      :succeeded(stray, "the update")
      :equal(polls.status(unmoved), polls.status(again), "status")
      :equal(extension.keys(unmoved), extension.keys(again), "the keys")

    -- A later task of the same tool may well use the same keys.
    local later = further.is_due(t)
      and not t:stand_in("confirm_delete")
      and extension.await_input(
        t,
        client,
        (extension.start(t, client, "confirm_delete", { filename = "none" }))
      )
    local update = extension.answer(client, waiting)
    t:check("tasks:update:acknowledged"):succeeded(update, "the update")
    local ended = t:control(update) and polls.watch(t, client, id)
    t:check("tasks:input:update-resumes", update, ended):equal(polls.status(ended), "completed", "status")
    if later then
      local other = { taskId = later.result.taskId }
      local still = t:control(client:request("tasks/get", other))
      t:check("tasks:input:all-outstanding", update, still)
        :equal(extension.keys(still), extension.keys(later), "after an answer to another task, the keys")
      client:request("tasks/cancel", other)
    end
  end,
}
