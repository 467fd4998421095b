local extension = require("scenarios.lib.tasks.extension")
local polls = require("scenarios.lib.tasks.polls")

local TOO_LATE = "late4242424"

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
    -- The form with a text goes first, since a repeated answer to that can be told from the first.
    local form = values.get(waiting.result, "inputRequests", second or "", "params", "requestedSchema")
    if values.get(form, "properties", "name") then
      first, second = second, first
    end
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

    -- The repeated answer is another, so that it shows if it is taken.
    client.form_values = t:catalogue_has(3) and { name = TOO_LATE } or nil
    local repeated = extension.answer(client, waiting, { first })
    client.form_values = nil
    local unmoved = t:control(client:request("tasks/get", { taskId = id }))
    t:check("tasks:input:stray-answers-ignored", update, unmoved)
      :succeeded(repeated, "the repeated update")
      :equal(polls.status(unmoved), polls.status(halfway), "status")

    local last = t:control(extension.answer(client, waiting, { second }))
    local ended = polls.watch(t, client, id)
    t:check("tasks:input:update-resumes", last, ended):equal(polls.status(ended), "completed", "status")
    t:check("tasks:input:stray-answers-ignored", repeated, ended):that(
      not json.encode(ended.result):find(TOO_LATE, 1, true),
      "a result with the first answer",
      "it has the repeated one"
    )
  end,
}
