local extension = require("scenarios.lib.tasks.extension")
local polls = require("scenarios.lib.tasks.polls")
local tasks = require("harness.lua.mcp.tasks")

return scenario {
  title = "A client with only the capability of 2025-11-25 goes on with a task that it made then",
  needs = { "dual-era", table.unpack(extension.NEEDS) },
  transport = "http",
  checks = { "tasks:eras:legacy-tasks-served" },
  run = function(t)
    local offered = values.get(t.job.subject, "capabilities", tasks.REVISION)
    if not tasks.takes(offered, "tools/call") then
      t:not_applicable("the server has no tasks at 2025-11-25")
    end
    local older = t:client({ revision = tasks.REVISION, capabilities = { tasks = {} } })
    local newer = t:client({ capabilities = { tasks = {} } })
    local params = { name = t:fixture("slow_compute"), arguments = polls.LONG, task = { ttl = 60000 } }
    local created = t:control(older:request("tools/call", params))
    local task =
      { taskId = values.get(created.result, "task", "taskId") or t:skip("needs a task of 2025-11-25") }

    for _, method in ipairs({ "tasks/get", offered.tasks.cancel and "tasks/cancel" }) do
      local call = newer:request(method, task, { deliberate = true })
      t:check("tasks:eras:legacy-tasks-served", created, call)
        :succeeded(call.ok and call or older:request(method, task), method)
    end
  end,
}
