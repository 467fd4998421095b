local extension = require("scenarios.lib.tasks.extension")
local further = require("scenarios.lib.further")
local polls = require("scenarios.lib.tasks.polls")
local task_states = require("requirements.lib.task_states")

local BRIEF = { seconds = 0.02, label = "brief" }
local OTHER = { seconds = 0.02, label = "other4242424" }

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
    local has_sibling = further.is_due(t) and not t:stand_in("slow_compute")
    local id, handle = extension.start(t, client, "slow_compute", has_sibling and BRIEF or polls.SHORT)
    t:check("tasks:creation:durable", handle)
      :succeeded(client:request("tasks/get", { taskId = id }), "the first poll")

    -- The rules see whether it stays cancelled once its work would be over.
    local sibling = has_sibling and { taskId = extension.start(t, client, "slow_compute", OTHER) }
    if sibling then
      client:request("tasks/cancel", sibling)
    end

    local ended = polls.to_end(t, client, id)
    if sibling then
      t:check("tasks:outcome:result-kept", ended):that(
        not json.encode(ended.result or {}):find(OTHER.label, 1, true),
        "its own result",
        "that of another task"
      )
    end
    local plain = client:request("tools/call", handle.sent.params, extension.declaring({}))
    if not (handle.stand_in and plain.response) then
      t:control(plain)
    end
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
    if sibling then
      client:request("tasks/get", sibling)
    end
  end,
}
