local extension = require("scenarios.lib.tasks.extension")
local further = require("scenarios.lib.further")
local polls = require("scenarios.lib.tasks.polls")

-- A shorter id, once it is cut, may be that of another task.
local SHORTEST_CUT = 16

return scenario {
  title = "Requests name a task that does not exist",
  needs = extension.NEEDS,
  official = { "tasks-dispatch-and-envelope" },
  checks = { "tasks:errors:unknown-poll-32602", "tasks:errors:unknown-task-32602" },
  run = function(t)
    local client = extension.client(t)
    local real = extension.any_task(t, client)
    t:control(real and client:request("tasks/get", { taskId = real }) or client:request("server/discover"))

    for _, id in ipairs({ polls.UNKNOWN_ID, real and real .. "0" }) do
      local requests = extension.requests(id)
      for _, method in ipairs(extension.METHODS) do
        t
          :check(
            method == "tasks/get" and "tasks:errors:unknown-poll-32602" or "tasks:errors:unknown-task-32602"
          )
          :refused(client:request(method, requests[method]), protocol.INVALID_PARAMS)
      end
    end
    if real and #real >= SHORTEST_CUT and real:find("%w$") and further.is_due(t) then
      t:check("tasks:errors:unknown-poll-32602")
        :refused(client:request("tasks/get", { taskId = real:sub(1, -2) }), protocol.INVALID_PARAMS)
    end
    for _, params in ipairs({ {}, { taskId = 7 } }) do
      client:request("tasks/get", params, { deliberate = true })
    end
  end,
}
