local Requestor = require("scenarios.lib.tasks.requestor")
local answers = require("peers.client.answers")
local further = require("scenarios.lib.further")
local inputs = require("harness.lua.mcp.inputs")
local polls = require("scenarios.lib.tasks.polls")
local tasks = require("harness.lua.mcp.tasks")

---The request may come on any stream of the session, where an earlier task may have left one.
---@param handle Call that made the task
---@return Message? request
local function elicitation_after(handle)
  for _, request in pairs(handle.channel.conversation.requests.pending.server) do
    local is_later = request.seq > handle.request.seq
    if request.method == inputs.ELICITATION and is_later and not request.cancelled then
      return request
    end
  end
end

---@param t Context
---@param requestor Requestor
local function cancel_while_waiting(t, requestor)
  local task = { taskId = requestor:start() }
  local is_waiting = polls.status(requestor:request("tasks/get", task)) == "input_required"
  local cancelled = requestor:request("tasks/cancel", task)
  -- A task may ask only once its result is waited for.
  if is_waiting then
    t:check("legacy-tasks:cancel:takes-effect"):succeeded(cancelled, "tasks/cancel")
  end
end

return scenario {
  title = "A task needs an elicitation, which comes while its result is waited for",
  since = "2025-11-25",
  through = "2025-11-25",
  needs = { "tasks" },
  checks = {
    "legacy-tasks:cancel:takes-effect",
    "legacy-tasks:input:request-tagged",
    "legacy-tasks:input:status-shows-it",
    "legacy-tasks:list:complete",
  },
  run = function(t)
    local requestor = Requestor.new(t, "input")
    local client = assert(requestor.client)
    client:open_stream()
    client.holding = inputs.ELICITATION
    local handle = requestor:ask_for_task({ _meta = { progressToken = "task-progress" } }) --[[@as Call]]
    local id = requestor:start(handle)

    local fetched = requestor:send("tasks/result", { taskId = id })
    t:wait(function()
      return elicitation_after(handle) or fetched:is_over()
    end)
    local held = elicitation_after(handle)
    if not held then
      return t:skip("needs confirm_delete to ask for an elicitation")
    end
    t:check("legacy-tasks:input:request-tagged", held):equal(tasks.tag_of(held), id, "the related task")
    local waiting = polls.watch(t, requestor, id, function(poll)
      return polls.status(poll) == "input_required"
    end)
    t:check("legacy-tasks:input:status-shows-it", held, waiting)
      :equal(polls.status(waiting), "input_required", "status")

    requestor:check_listing(further.cases(t, { id }))

    local response = answers.respond(client, held)
    client:transmit(
      values.merge(response, { result = tasks.tagged(response.result, tasks.tag_of(held) or id) })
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

    if requestor.offer.cancel and further.is_due(t) then
      cancel_while_waiting(t, requestor)
    end
  end,
}
