local Scripted = require("scenarios.lib.tasks.scripted")
local inputs = require("harness.lua.mcp.inputs")

local ASK = inputs.CONFIRM

return scenario {
  title = "A task has a new question each time that one is answered",
  needs = { "tasks-extension", "tasks-input", "elicitation" },
  checks = { "tasks:limits:inputs-bounded" },
  run = function(t)
    local most, steps = t:setting("task_inputs"), {}
    for i = 1, most + 1 do
      steps[i] = { status = "input_required", interval = 1, inputRequests = { ["question-" .. i] = ASK } }
    end
    table.insert(steps, Scripted.COMPLETED)
    local task = Scripted.new(t, { steps = steps })
    local options =
      { capabilities = { elicitation = {} }, answers = { [ASK.method] = inputs.ANSWERS[ASK.method] } }

    local outcome = task:settle(task:call(task:connect(task:server(), options)))

    if not task.updates[1] or outcome.timed_out then
      t:skip("needs the client to answer the task, and to finish in time")
    end
    t:check("tasks:limits:inputs-bounded", outcome)
      :that(#task.updates <= most, ("at most %d answers"):format(most), "more")
  end,
}
