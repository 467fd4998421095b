local extension = require("scenarios.lib.tasks.extension")
local polls = require("scenarios.lib.tasks.polls")

return scenario {
  title = "A task's tool ends with isError",
  needs = extension.NEEDS,
  official = { "tasks-lifecycle" },
  checks = { "tasks:outcome:result-kept", "tasks:outcome:tool-error-completes" },
  run = function(t)
    local client = extension.client(t)
    local ended = polls.to_end(t, client, (extension.start(t, client, "failing_job")))

    t:check("tasks:outcome:tool-error-completes", ended):equal(polls.status(ended), "completed", "status")
    if polls.status(ended) == "completed" then
      t:check("tasks:outcome:result-kept", ended)
        :equal(values.get(ended.result, "result", "isError"), true, "isError")
    end
  end,
}
