local extension = require("scenarios.lib.tasks.extension")
local polls = require("scenarios.lib.tasks.polls")

return scenario {
  title = "Several tasks are at work, and one of them is cancelled",
  needs = extension.NEEDS,
  added = 3,
  circumstances = false,
  checks = { "jsonrpc:response:answers-own-request", "tasks:poll:true-status" },
  run = function(t)
    local client, made = extension.client(t), {}
    for i = 1, 3 do
      made[i] = extension.start(t, client, "slow_compute", polls.LONG)
    end
    local function poll(id)
      return t:control(client:request("tasks/get", { taskId = id }))
    end
    local own = t:check("jsonrpc:response:answers-own-request")
    for _, id in ipairs(made) do
      local answer = poll(id)
      own:cite(answer):equal(values.get(answer.result, "taskId"), id, "taskId")
    end

    client:request("tasks/cancel", { taskId = table.remove(made, 2) })
    for _, id in ipairs(own.broken and {} or made) do
      local answer = poll(id)
      t:check("tasks:poll:true-status", answer)
        :that(polls.status(answer) ~= "cancelled", "only the task that was named is cancelled", "another is")
    end
    for _, id in ipairs(made) do
      client:request("tasks/cancel", { taskId = id })
    end
  end,
}
