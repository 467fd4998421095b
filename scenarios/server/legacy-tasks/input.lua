local Requestor = require("scenarios.lib.tasks.requestor")
local answers = require("peers.client.answers")
local polls = require("scenarios.lib.tasks.polls")
local terms = require("peers.tasks.terms")

return scenario {
  title = "A task needs an elicitation, which comes while its result is waited for",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  run = function(t)
    local requestor, held = Requestor.new(t, "input"), nil
    local client = assert(requestor.client)
    client:open_stream()
    local receive = client.receive
    function client.receive(_, message)
      if message.method == "elicitation/create" and not held then
        held = message
      else
        receive(client, message)
      end
    end
    local id = requestor:start(requestor:ask_for_task({ _meta = { progressToken = "task-progress" } }))

    local fetched = requestor:send("tasks/result", { taskId = id })
    t:wait(function()
      return held or fetched:is_over()
    end)
    if not held then
      t:skip("needs confirm_delete to ask for an elicitation")
    end
    t:check("legacy-tasks:input:request-tagged", held):equal(terms.tag_of(held), id, "the related task")
    local waiting = polls.watch(t, requestor, id, function(poll)
      return polls.status(poll) == "input_required"
    end)
    t:check("legacy-tasks:input:status-shows-it", held, waiting)
      :equal(polls.status(waiting), "input_required", "status")

    local response = answers.respond(client, held)
    client:transmit(
      values.merge(response, { result = terms.tagged(response.result, terms.tag_of(held) or id) })
    )
    local after = polls.watch(t, requestor, id, function(poll)
      return polls.status(poll) ~= "input_required"
    end)
    t:check("legacy-tasks:input:status-shows-it", held, after)
      :that(
        polls.status(after) ~= "input_required",
        "another status after the answer",
        "still input_required"
      )
    if polls.status(after) ~= "input_required" then
      fetched:wait()
    end
  end,
}
