-- A task of 2025-11-25 that the subject runs, and whose work goes wrong.
local Requestor = require("scenarios.lib.tasks.requestor")
local further = require("scenarios.lib.further")
local polls = require("scenarios.lib.tasks.polls")
local values = require("harness.lua.core.values")

---@param t Context
---@param requestor Requestor
---@return any error that the work ends in without a task
local function plain_error(t, requestor)
  if t.job.role == "client" then
    return Requestor.ERROR
  end
  local plain = requestor:request(requestor.work.method, requestor.work.params)
  return plain.error or t:skip("needs a plain call of protocol_error_job to end in a JSON-RPC error")
end

---@param t Context
---@param fetched Call|Question of tasks/result
---@param expected any the error, if the work ends in one
local function check_fetched(t, fetched, expected)
  if expected and fetched.response then
    t:check("legacy-tasks:result:same-error", fetched):equal(fetched.error, expected, "the error")
  elseif fetched.response then
    t:check("legacy-tasks:result:same-as-plain")
      :succeeded(fetched, "tasks/result")
      :equal(values.get(fetched.result, "isError"), true, "isError")
  end
end

---@param t Context
---@param case { kind: WorkKind }
return function(t, case)
  local requestor = Requestor.new(t, case.kind)
  local expected = case.kind == "error" and plain_error(t, requestor)
  local id = requestor:start()
  local ended = polls.to_end(t, requestor, id)
  local fetched = requestor:request("tasks/result", { taskId = id })

  t:check("legacy-tasks:state:errors-fail", ended):equal(polls.status(ended), "failed", "status")
  t:check("legacy-tasks:result:served-when-ended", ended, fetched)
    :that(fetched.response, "a result or an error", fetched:describe())
  check_fetched(t, fetched, expected)
  -- A request that waits for the end takes another path than one that comes after it.
  if further.is_due(t) and fetched.response and not t.has_failed_check then
    check_fetched(t, requestor:request("tasks/result", { taskId = requestor:start() }), expected)
  end
  requestor:check_listing(further.cases(t, { id }))
  -- The rules see whether that is refused.
  if requestor.offer.cancel and further.is_due(t) then
    requestor:request("tasks/cancel", { taskId = id })
  end
  requestor:finish()
end
