local Scripted = require("scenarios.lib.tasks.scripted")
local inputs = require("harness.lua.mcp.inputs")
local tasks = require("harness.lua.mcp.tasks")

local ASK = inputs.CONFIRM
local ANSWER = inputs.ANSWERS[ASK.method]

return scenario {
  title = "A task needs an elicitation",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks", "elicitation" },
  checks = { "legacy-tasks:input:fetched-with-result", "legacy-tasks:input:on-any-stream" },
  cases = {
    ["with-result"] = { carrier = "tasks/result", needs = { "tasks-input" } },
    ["with-poll"] = { carrier = "tasks/get", transport = "http" },
    ["on-get-stream"] = { carrier = "tasks/get", is_standalone = true, transport = "http" },
  },
  run = function(t, case)
    local is_fetched = case.carrier == "tasks/result"
    -- A client that only polls is let go in the end, so that it does not have to be waited for.
    local steps = {}
    for i = 1, is_fetched and 10 or 0 do
      steps[i] = { status = "input_required" }
    end
    table.insert(steps, Scripted.COMPLETED)
    local task, asked, response = Scripted.new(t, { steps = steps }), false, nil
    local server = task:server()
    local connection =
      task:connect(server, { capabilities = { elicitation = {} }, answers = { [ASK.method] = ANSWER } })
    local outlet = case.is_standalone and (server:outlet() or t:skip("needs the client to open a GET stream"))
    server:once(case.carrier, function(call)
      asked, call.deliberate = task:step().status ~= "completed", not is_fetched
      response = asked and (outlet or call):ask(ASK.method, tasks.tagged(ASK.params, task.id))
      task:answer(call)
    end)

    local outcome = task:settle(task:call(connection))

    if is_fetched then
      t:check("legacy-tasks:input:fetched-with-result", outcome)
        :that(asked, "tasks/result", "no such request")
    end
    if asked then
      t:check("legacy-tasks:input:on-any-stream", outcome):value(
        values.covers(values.get(response, "result"), ANSWER),
        "the application's answer",
        "the result",
        values.get(response, "result")
      )
    end
  end,
}
