local replicas = require("scenarios.lib.replicas")

-- Other rules are not to judge what the new process makes of the old one's state.
local PROBE = { deliberate = true }

---@param call Call
---@return boolean
local function is_served(call)
  return call.ok == true and values.get(call.result, "isError") ~= true
end

---@param call Call
---@return string
local function answer_of(call)
  return call.ok and "the result " .. values.show(call.result, 120) or call:describe()
end

---@param t Context
---@param client Client
---@param served Harmless[]
---@param where string
local function check_ordinary(t, client, served, where)
  for _, request in ipairs(served) do
    local function send()
      return client:request(request.method, request.params, PROBE)
    end
    local call = send()
    call = is_served(call) and call or send()
    if not is_served(call) then
      replicas.ordinary_requests(t, client)
      t:control(send())
    end
    t:check("replicas:restart:serves-at-once", request.control, call):that(
      is_served(call),
      request.method .. " is served as before the restart",
      ("on %s it met with %s, until discovery and the listings were repeated"):format(where, answer_of(call))
    )
  end
end

---@param t Context
---@param client Client
---@param steps NextStep[]
---@param where string
local function check_state(t, client, steps, where)
  local answered = {}
  for i, step in ipairs(steps) do
    answered[i] = client:request(step.method, step.params, PROBE)
  end
  local works_anew = {}
  for _, step in ipairs(replicas.begin_exchanges(t, client)) do
    works_anew[step.first.sent.params.name or step.method] =
      replicas.goes_on(step, client:request(step.method, step.params))
  end
  for i, step in ipairs(steps) do
    local call, id =
      answered[i], step.params.taskId and "replicas:restart:keeps-task" or "replicas:restart:keeps-state"
    local shows_nothing = step.kind.shows_nothing and step.kind.shows_nothing(values.object(call.result))
    if works_anew[step.first.sent.params.name or step.method] and not shows_nothing then
      t:check(id, step.first, call):that(
        replicas.goes_on(step, call),
        ("the %s is still good"):format(step.state),
        ("%s gave it out, and after its restart %s met with %s"):format(where, step.method, answer_of(call))
      )
    end
  end
end

return scenario {
  title = "A replica is restarted between two steps of each exchange",
  added = 3,
  transport = "http",
  needs = { "restart" },
  circumstances = false,
  checks = {
    "replicas:restart:keeps-state",
    "replicas:restart:keeps-task",
    "replicas:restart:serves-at-once",
  },
  run = function(t)
    local replica = #t.job.urls
    local before = replicas.client(t, replica)
    local served, steps = replicas.ordinary_requests(t, before), replicas.begin_exchanges(t, before)

    t:restart(replica)

    local after, where = replicas.client(t, replica), replicas.name(t, replica)
    after.tools = before.tools
    check_ordinary(t, after, served, where)
    check_state(t, after, steps, where)
  end,
}
