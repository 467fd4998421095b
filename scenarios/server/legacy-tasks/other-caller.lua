local Requestor = require("scenarios.lib.tasks.requestor")
local polls = require("scenarios.lib.tasks.polls")
local principals = require("scenarios.lib.tasks.principals")

return scenario {
  title = "Other callers ask about a task that was made with credentials",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  transport = "http",
  run = function(t)
    local fixture, credentials, strangers = principals.cast(t)
    local owner = Requestor.new(t, "short", { fixture = fixture, headers = credentials })
    local task = { taskId = owner:start() }
    polls.to_end(t, owner, task.taskId)
    local running = { taskId = owner:start(owner:ask_for_task({ arguments = polls.LONG })) }
    local attempts = { ["tasks/get"] = task, ["tasks/result"] = task, ["tasks/cancel"] = running }

    for _, headers in ipairs(strangers) do
      local stranger = t:client({ headers = headers, capabilities = { tasks = {} }, handshake = false })
      local hello = stranger:initialize()
      local check = t:check("legacy-tasks:security:bound-to-caller", hello)
      if hello.ok then
        for _, method in ipairs(values.keys(attempts)) do
          local attempt = stranger:request(method, attempts[method], { deliberate = true })
          check:cite(attempt):that(not attempt.ok, "a refusal of " .. method, attempt:describe())
        end
        for _, listed in ipairs(owner.offer.list and stranger:list("tasks/list", "tasks") or {}) do
          check:that(
            values.get(listed, "taskId") ~= task.taskId,
            "a listing without the task",
            "it is listed"
          )
        end
      elseif hello.status == 401 or hello.status == 403 then
        check:that(true, "a refusal")
      end
    end
    t:control(owner:request("tasks/get", task))
    if owner.offer.cancel then
      owner:request("tasks/cancel", running)
    end
  end,
}
