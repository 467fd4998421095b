local polls = require("scenarios.lib.tasks.polls")
local terms = require("peers.tasks.terms")

return scenario {
  title = "A client of 2025-11-25 declares the extension",
  since = terms.REVISION,
  through = terms.REVISION,
  run = function(t)
    local params = { name = t:fixture("slow_compute"), arguments = polls.SHORT }
    local client = t:client({ capabilities = terms.DECLARING })

    local call = t:control(client:request("tools/call", params))

    local id = values.get(call.result, "taskId") or values.get(call.result, "task", "taskId")
    t:check("tasks:eras:extension-is-modern", call)
      :value(not id, "the tool's own result", "a task with the id", id)
  end,
}
