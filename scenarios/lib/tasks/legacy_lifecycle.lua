-- A short task of 2025-11-25 that the subject runs, from its handle to its result.
local Requestor = require("scenarios.lib.tasks.requestor")
local further = require("scenarios.lib.further")
local polls = require("scenarios.lib.tasks.polls")
local values = require("harness.lua.core.values")

---@param outcome Outcome
---@return any
local function without_meta(outcome)
  local result = values.merge(values.object(outcome.result))
  result._meta = nil
  return result
end

---Of two tasks the first is cancelled. The rules see whether it stays so once its work would be over.
---@param t Context
---@param requestor Requestor
local function cancel_one_of_two(t, requestor)
  local unwanted, wanted = { taskId = requestor:start() }, { taskId = requestor:start() }
  requestor:request("tasks/cancel", unwanted)
  local fetched = requestor:request("tasks/result", wanted)
  -- A server that does not live to answer breaks another requirement.
  if fetched.response then
    t:check("legacy-tasks:result:waits-for-end")
      :succeeded(fetched, "tasks/result, after another task was cancelled")
    requestor:request("tasks/get", unwanted)
  end
end

---@param t Context
---@param case { request?: table }
return function(t, case)
  local requestor = Requestor.new(t, "brief", case)
  local plain = not requestor.is_stand_in
    and t:control(requestor:request(requestor.work.method, requestor.work.params))
  local id = requestor:start()
  local task = { taskId = id }

  local early = requestor:request("tasks/result", task)
  local ended = polls.to_end(t, requestor, id)
  local late = requestor:request("tasks/result", task)

  t:check("legacy-tasks:result:served-when-ended", ended):succeeded(late, "tasks/result")
  t:check("legacy-tasks:result:waits-for-end"):succeeded(early, "a tasks/result that is sent at once")
  for _, fetched in ipairs({ early, late }) do
    if plain and fetched.ok then
      t:check("legacy-tasks:result:same-as-plain", plain, fetched)
        :equal(without_meta(fetched), without_meta(plain), "the result")
    end
  end
  if requestor.offer.cancel then
    requestor:request("tasks/cancel", task)
  end
  requestor:request("tasks/get", task)
  if requestor.offer.cancel and further.is_due(t) and not (requestor.is_stand_in or t.has_failed_check) then
    cancel_one_of_two(t, requestor)
  end
  requestor:finish()
end
