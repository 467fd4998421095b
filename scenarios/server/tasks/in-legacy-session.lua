local polls = require("scenarios.lib.tasks.polls")
local stand_ins = require("harness.lua.scenario.stand_ins")
local tasks = require("harness.lua.mcp.tasks")

return scenario {
  title = "A client of 2025-11-25 declares the extension",
  since = tasks.REVISION,
  through = tasks.REVISION,
  needs = { "dual-era" },
  checks = { "tasks:eras:extension-is-modern" },
  run = function(t)
    if not tasks.has_extension(values.get(t.job.subject, "capabilities", protocol.MODERN)) then
      t:not_applicable("the server does not have the extension at any revision")
    end
    local own = values.get(stand_ins.in_role(t.job, protocol.MODERN, "task"), "calls", 1)
    local params = own and { name = own.tool, arguments = own.arguments }
      or { name = t:fixture("slow_compute"), arguments = polls.SHORT }
    local client = t:client({ capabilities = tasks.DECLARING })

    local call = client:request("tools/call", params)
    if own and call.error then
      t:skip('needs the stand-in "task" to run without a task too')
    end
    t:control(call)

    local id = values.get(call.result, "taskId") or values.get(call.result, "task", "taskId")
    t:check("tasks:eras:extension-is-modern", call)
      :value(not id, "the tool's own result", "a task with the id", id)
  end,
}
