local extension = require("scenarios.lib.tasks.extension")
local polls = require("scenarios.lib.tasks.polls")
local tasks = require("harness.lua.mcp.tasks")

local ID = "mrtr:result:declared-inputs-only"

-- A server may refuse the call, fail the task, or do without the answer.
return scenario {
  title = "A task wants an answer from a client that declares only the extension",
  needs = extension.NEEDS,
  added = 3,
  circumstances = false,
  checks = { ID },
  run = function(t)
    local client = extension.client(t, { capabilities = tasks.DECLARING })
    local params = { name = t:fixture("confirm_delete"), arguments = { filename = "nothing" } }
    local outcome = client:request("tools/call", params) --[[@as Outcome]]
    local id = values.get(outcome.result, "taskId")
    if type(id) == "string" then
      outcome = polls.watch(t, client, id, function(poll)
        return polls.status(poll) == "input_required"
      end)
      client:request("tasks/cancel", { taskId = id })
    end

    t:control(outcome.error and { ok = true } or outcome)
    local keys = extension.keys(outcome)
    t:check(ID, outcome):value(not keys[1], "no input request", "the keys", keys)
  end,
}
