local Scripted = require("scenarios.lib.tasks.scripted")
local builders = require("peers.server.builders")
local further = require("scenarios.lib.further")

return scenario {
  title = "A tool call of a client that declares the extension is answered",
  needs = { "tasks-extension" },
  checks = { "tasks:handle:either-answer-handled", "tasks:routing:name-is-task-id" },
  cases = {
    ["at-once"] = {},
    ["with-a-task"] = { steps = { Scripted.WORKING, Scripted.COMPLETED }, ttl = json.null },
    ["with-a-task-that-has-ended"] = { steps = { [0] = Scripted.COMPLETED, Scripted.COMPLETED } },
    ["with-a-tool-error"] = {
      steps = { Scripted.COMPLETED },
      ending = { result = values.merge(Scripted.DONE, { isError = true }) },
      details = values.merge(builders.tool_result('{"retry":30}'), { structuredContent = { retry = 30 } }),
    },
    ["with-an-id-that-no-header-can-hold"] = {
      steps = { Scripted.COMPLETED },
      id = " tâche/7f3a9c1e5b2d4086 ",
    },
  },
  run = function(t, case)
    local task = Scripted.new(t, case)
    task.ending = { result = values.merge(task.ending.result, further.is_due(t) and case.details or nil) }
    local server = task:server()
    if not case.steps then
      server:on("tools/call", Scripted.DONE)
    end
    local connection = task:connect(server)

    local outcome = case.steps and task:settle(task:call(connection))
      or connection:request("tools/call", Scripted.CALL, { task = true })

    t:arrived(server:received("tools/call")[1])
    t:check("tasks:handle:either-answer-handled"):received(outcome, task.ending.result)
  end,
}
