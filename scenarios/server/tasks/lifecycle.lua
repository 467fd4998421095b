local extension = require("scenarios.lib.tasks.extension")
local polls = require("scenarios.lib.tasks.polls")

local function kinds_of(result)
  local kinds = json.array()
  for i, block in ipairs(values.array(values.get(result, "content"))) do
    kinds[i] = values.get(block, "type")
  end
  return { content = kinds, isError = values.get(result, "isError") == true }
end

return scenario {
  title = "A tool call becomes a task, which is polled to its result",
  needs = extension.NEEDS,
  official = { "tasks-lifecycle", "tasks-wire-fields", "tasks-request-state-removal" },
  checks = {
    "tasks:cancel:acknowledged",
    "tasks:creation:durable",
    "tasks:handle:tagged-task",
    "tasks:outcome:result-kept",
    "tasks:state:has-payload",
    "tasks:state:members",
    "tasks:state:no-leftovers",
  },
  run = function(t)
    local client = extension.client(t)
    local id, handle = extension.start(t, client, "slow_compute", polls.SHORT)
    t:check("tasks:creation:durable", handle)
      :succeeded(client:request("tasks/get", { taskId = id }), "the first poll")

    local ended = polls.to_end(t, client, id)
    local plain = t:control(client:request("tools/call", handle.sent.params, extension.declaring({})))
    if values.get(plain.result, "content") then
      t:check("tasks:outcome:result-kept", plain, ended)
        :equal(polls.status(ended), "completed", "status")
        :equal(kinds_of(ended.result.result), kinds_of(plain.result), "the result's outline")
    end

    local cancelled = client:request("tasks/cancel", { taskId = id })
    if client:request("tasks/get", { taskId = id }).ok then
      t:check("tasks:cancel:acknowledged", ended):succeeded(cancelled, "tasks/cancel")
    end
  end,
}
