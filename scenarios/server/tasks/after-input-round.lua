local answers = require("peers.client.answers")
local extension = require("scenarios.lib.tasks.extension")
local polls = require("scenarios.lib.tasks.polls")

return scenario {
  title = "A call asks for input, and its retry becomes a task",
  needs = extension.NEEDS,
  official = { "tasks-mrtr-composition" },
  checks = { "tasks:handle:ends-input-rounds", "tasks:outcome:result-kept" },
  run = function(t)
    local client = extension.client(t)
    local params = { name = t:fixture("test_tool_with_task"), arguments = {} }
    local round = t:control(client:request("tools/call", params))
    if values.get(round.result, "resultType") ~= "input_required" then
      t:skip("needs test_tool_with_task to ask for input first")
    end

    local retry = client:request("tools/call", answers.retry_params(client, params, round.result))
    local ended = polls.to_end(t, client, (extension.id_of(t, retry)))

    local result = values.get(ended.result, "result")
    t:check("tasks:outcome:result-kept", retry, ended):value(
      result and json.encode(result):find("sparrow", 1, true),
      "the name that was given",
      "the result",
      result
    )
  end,
}
