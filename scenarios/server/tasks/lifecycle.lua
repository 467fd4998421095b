local extension = require("scenarios.lib.tasks.extension")
local polls = require("scenarios.lib.tasks.polls")
local task_states = require("requirements.lib.task_states")

---A fixture may word its result differently as a task, and a stand-in may give another each time.
local function outline_of(result, is_stand_in)
  if is_stand_in then
    return { isError = values.get(result, "isError") == true }
  end
  local outline = task_states.without_meta(result)
  outline.content, outline.resultType, outline.isError = json.array(), nil, outline.isError == true
  for i, block in ipairs(values.array(values.get(result, "content"))) do
    outline.content[i] = values.merge(values.object(block), { text = "" })
  end
  return outline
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
    local plain = client:request("tools/call", handle.sent.params, extension.declaring({}))
    local _ = handle.stand_in and plain.response or t:control(plain)
    if values.get(plain.result, "content") then
      t:check("tasks:outcome:result-kept", plain, ended)
        :equal(polls.status(ended), "completed", "status")
        :equal(
          outline_of(ended.result.result, handle.stand_in),
          outline_of(plain.result, handle.stand_in),
          "the result's outline"
        )
    end

    local cancelled = client:request("tasks/cancel", { taskId = id })
    if client:request("tasks/get", { taskId = id }).ok then
      t:check("tasks:cancel:acknowledged", ended):succeeded(cancelled, "tasks/cancel")
    end
  end,
}
