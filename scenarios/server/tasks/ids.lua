local extension = require("scenarios.lib.tasks.extension")
local ids = require("scenarios.lib.tasks.ids")
local polls = require("scenarios.lib.tasks.polls")

return scenario {
  title = "Several tasks are made in a row",
  needs = extension.NEEDS,
  checks = { "tasks:security:unguessable-ids" },
  run = function(t)
    local client, made = extension.client(t), {}
    for i = 1, ids.SAMPLE_SIZE do
      made[i] = extension.start(t, client, "slow_compute", polls.LONG)
      client:request("tasks/cancel", { taskId = made[i] })
    end
    ids.check_unguessable(t:check("tasks:security:unguessable-ids"), made)
  end,
}
