-- Several tasks of 2025-11-25 that the subject runs: their ids, their listing, and telling them apart.
local Requestor = require("scenarios.lib.tasks.requestor")
local ids = require("scenarios.lib.tasks.ids")
local polls = require("scenarios.lib.tasks.polls")
local principals = require("scenarios.lib.tasks.principals")
local tasks = require("harness.lua.mcp.tasks")
local values = require("harness.lua.core.values")

---@param t Context
---@param id string
---@return boolean is_bound whether another client is kept from the task
local function is_bound(t, id)
  return t.job.role == "server"
    and t.transport == "http"
    and t:client():request("tasks/get", { taskId = id }).error ~= nil
end

---@param t Context
---@param requestor Requestor
---@param named string
---@param tagged string
local function check_tag_ignored(t, requestor, named, tagged)
  local params = tasks.tagged({ taskId = named }, tagged)
  local poll = requestor:request("tasks/get", params, true)
  local check = t:check("legacy-tasks:related:parameter-wins")
    :succeeded(poll, "tasks/get")
    :equal(values.get(poll.result, "taskId"), named, "taskId")
  local fetched = poll.ok and requestor:request("tasks/result", params, true)
  if fetched then
    local tag = fetched.response and tasks.tag_of(fetched.response)
    check
      :succeeded(fetched, "tasks/result")
      :value(tag ~= tagged, "the result of the named task", "the tag", tag)
  end
end

---@param t Context
return function(t)
  local requestor, made = Requestor.new(t, "short"), {}
  for i = 1, ids.SAMPLE_SIZE do
    made[i] = requestor:start()
    if not requestor.is_stand_in then
      polls.to_end(t, requestor, made[i])
    end
  end
  for _, id in ipairs(requestor.is_stand_in and made or {}) do
    t:renew_deadline()
    polls.to_end(t, requestor, id)
  end

  if is_bound(t, made[1]) then
    t:check("legacy-tasks:security:unguessable-ids"):that(true, "tasks that only their session can see")
  elseif not principals.may_be_known(t) then
    ids.check_unguessable(t:check("legacy-tasks:security:unguessable-ids"), made)
  end
  requestor:check_listing(made)
  t:control(requestor:request("tasks/result", { taskId = made[1] }))
  check_tag_ignored(t, requestor, made[1], made[2])
  requestor:finish()
end
