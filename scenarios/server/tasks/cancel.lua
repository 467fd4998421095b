local extension = require("scenarios.lib.tasks.extension")
local polls = require("scenarios.lib.tasks.polls")

return scenario {
  title = "A long task is cancelled",
  needs = extension.NEEDS,
  official = { "tasks-lifecycle" },
  checks = { "tasks:cancel:acknowledged", "tasks:poll:true-status" },
  run = function(t)
    local client = extension.client(t)
    local id, handle = extension.start(t, client, "slow_compute", polls.LONG)
    local task = { taskId = id }

    local before = t:control(client:request("tasks/get", task))
    polls.demand_unfinished(t, before)
    t:check("tasks:poll:true-status", handle, before):equal(polls.status(before), "working", "status")

    local cancelled = client:request("tasks/cancel", task)
    t:check("tasks:cancel:acknowledged"):succeeded(cancelled, "tasks/cancel")

    for _ = 1, 3 do
      local after = client:request("tasks/get", task)
      local status = polls.status(after)
      polls.demand_unfinished(t, after)
      if after.ok then
        t:check("tasks:poll:true-status", cancelled, after)
          :value(
            status == "cancelled" or status == "working",
            "cancelled, or still working",
            "status",
            status
          )
      end
    end
  end,
}
