local polls = require("scenarios.lib.tasks.polls")
local terms = require("peers.tasks.terms")

return scenario {
  title = "A client of 2025-11-25 declares the extension",
  since = terms.REVISION,
  through = terms.REVISION,
  needs = { "dual-era" },
  run = function(t)
    if not terms.has_extension(values.get(t.job.subject, "capabilities", protocol.MODERN)) then
      t:not_applicable("the server does not have the extension at any revision")
    end
    local params = { name = t:fixture("slow_compute"), arguments = polls.SHORT }
    local client = t:client({ capabilities = terms.DECLARING })

    local call = t:control(client:request("tools/call", params))

    local id = values.get(call.result, "taskId") or values.get(call.result, "task", "taskId")
    t:check("tasks:eras:extension-is-modern", call)
      :value(not id, "the tool's own result", "a task with the id", id)
  end,
}
