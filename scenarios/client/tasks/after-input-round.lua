local Scripted = require("scenarios.lib.tasks.scripted")
local inputs = require("harness.lua.mcp.inputs")

local ASK = inputs.CONFIRM

return scenario {
  title = "A call needs a round of input, and its retry becomes a task that asks under the same key",
  needs = { "tasks-extension", "input-auto", "elicitation" },
  checks = { "tasks:handle:either-answer-handled" },
  run = function(t)
    local asking = { status = "input_required", inputRequests = { confirm = ASK } }
    local task =
      Scripted.new(t, { steps = { t:has("tasks-input") and asking or Scripted.WORKING, Scripted.COMPLETED } })
    local server = task:server()
    server:once(
      "tools/call",
      rpc.input_required({ inputRequests = asking.inputRequests, requestState = "first" })
    )
    local connection = task:connect(server, {
      capabilities = { elicitation = {} },
      answers = { [ASK.method] = inputs.ANSWERS[ASK.method] },
    })

    local outcome = connection:send("tools/call", Scripted.CALL, { task = true })
    task:settle(outcome)

    if not task.is_started then
      t:skip("needs the client to retry after input_required")
    end
    t:check("tasks:handle:either-answer-handled"):received(outcome, Scripted.DONE)
  end,
}
