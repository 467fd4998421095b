local answering = require("scenarios.lib.answering")
local calls = require("scenarios.lib.calls")
local cancelling = require("scenarios.lib.own.cancelling")
local inputs = require("harness.lua.mcp.inputs")
local listening = require("scenarios.lib.listening")
local logs = require("harness.lua.mcp.logs")
local probes = require("scenarios.lib.probes")
local stand_ins = require("harness.lua.scenario.stand_ins")
local surroundings = require("scenarios.lib.own.surroundings")
local tasks = require("harness.lua.mcp.tasks")
local whole_call = require("peers.client.whole_call")

---What one call of a stand-in showed.
---@class StandInTrial
---@field outcome WholeOutcome
---@field heard table<string, any> the params of what the server sent or asked meanwhile, by method
---@field was_running? boolean after another request had been answered

---@param method string
---@param test? fun(params: any): any
---@return fun(trial: StandInTrial): any
local function sends(method, test)
  return function(trial)
    return calls.worked(trial.outcome) and trial.heard[method] and (not test or test(trial.heard[method]))
  end
end

---@param trial StandInTrial
---@return boolean
local function fails(trial)
  return trial.outcome.error ~= nil or values.get(trial.outcome.result, "isError") == true
end

---What each role promises, and the test of that.
---@type table<string, { [1]: string, [2]: fun(trial: StandInTrial): any }>
local PROMISES = {
  plain = {
    "work",
    function(trial)
      return calls.worked(trial.outcome)
    end,
  },
  error = { "fail", fails },
  progress = { "report progress and work", sends("notifications/progress") },
  logs = { "log and work", sends(logs.METHOD) },
  slow = {
    "run on while another request is answered, and end within --timeout",
    function(trial)
      return trial.was_running and calls.worked(trial.outcome)
    end,
  },
  elicitation = {
    'show a form and then work, for which it may need an "answer"',
    sends(inputs.ELICITATION, function(params)
      return params.mode ~= "url"
    end),
  },
  ["url-elicitation"] = {
    "ask for a visit to a URL",
    function(trial)
      return values.get(trial.heard, inputs.ELICITATION, "mode") == "url"
    end,
  },
  ["protected-state"] = {
    "give a requestState and then work",
    function(trial)
      return calls.worked(trial.outcome) and values.get(trial.outcome.first.result, "requestState")
    end,
  },
  sampling = { "ask for a sample and then work", sends(inputs.SAMPLING) },
  ["sampling-tools"] = {
    "ask for a sample with tools and then work",
    sends(inputs.SAMPLING, function(params)
      return params.tools
    end),
  },
  roots = { "ask for the roots and then work", sends(inputs.ROOTS) },
  task = {
    "run as a task that works within --timeout",
    function(trial)
      return trial.outcome.was_task and calls.worked(trial.outcome)
    end,
  },
  ["failing-task"] = {
    "run as a task that ends with isError",
    function(trial)
      return trial.outcome.was_task and values.get(trial.outcome.result, "isError") == true
    end,
  },
  ["task-with-input"] = {
    "run as a task that shows a form and then works",
    function(trial)
      return trial.outcome.was_task and sends(inputs.ELICITATION)(trial)
    end,
  },
}

---@param t Context
---@param stand_in StandIn
---@return StandInTrial
local function try(t, stand_in)
  local is_modern, is_task = protocol.is_modern(t.revision), stand_in.role:find("task") ~= nil
  local capabilities =
    values.merge(inputs.capabilities(t.revision), is_modern and is_task and tasks.DECLARING or nil)
  local client, own = answering.client(t, capabilities), stand_in.calls[1]
  local trial, receive = { heard = {} }, client.receive
  ---@diagnostic disable-next-line: duplicate-set-field
  function client.receive(_, message)
    trial.heard[message.method or false] = message.params
    receive(client, message)
  end
  local tool = calls.find(client:list("tools/list", "tools"), own.tool)
  if stand_in.role == "logs" and not is_modern and probes.has_own_state(t, client) then
    client:request("logging/setLevel", { level = "debug" })
  end
  local params = surroundings.with_token(client, { name = own.tool, arguments = own.arguments })
  params.task = is_task and not is_modern and {} or nil
  params._meta[logs.LEVEL_KEY] = is_modern and stand_in.role == "logs" and "debug" or nil
  trial.outcome = whole_call(client, tool, params, function(round)
    local call = client:send("tools/call", round)
    if stand_in.role == "slow" then
      cancelling.await_start(t, call)
      trial.was_running = not call:is_over()
    end
    cancelling.await_end(call)
    return call
  end)
  for _, request in ipairs(trial.outcome.asked) do
    trial.heard[values.get(request, "method") or false] = values.object(values.get(request, "params"))
  end
  if not PROMISES[stand_in.role][2](trial) and trial.outcome.ok then
    surroundings.settle(t, client)
  end
  client.receive = nil
  client:close()
  return trial
end

---@param t Context
---@param stand_in StandIn
---@return string? broken how it fell short
local function broken_promise(t, stand_in)
  local role, promise = stand_ins.ROLES[stand_in.role], PROMISES[stand_in.role]
  if role.changes then
    local call, has_changed = listening.change(t, t:client({ fresh = true }), role.fixtures[1])
    local words = "change %s each time, for which it may need a second call that undoes the first; it gave %s"
    return not has_changed and words:format(stand_in.uri or ("the list of " .. role.list), call:describe())
      or nil
  end
  local trial = promise and try(t, stand_in)
  return trial and not promise[2](trial) and ("%s; it gave %s"):format(promise[1], trial.outcome:describe())
    or nil
end

-- A stand-in that does not do what the user says is no fault of the server's, and leaves it not judged in full.
return scenario {
  title = "Each stand-in is called, to see that it does what it stands in for",
  since = "2024-11-05",
  added = 3,
  circumstances = false,
  alone = "with-changes",
  run = function(t)
    local roles = values.keys(values.object(values.get(t.job.subject, "stand_ins", t.revision)))
    if not roles[1] then
      t:not_applicable("there are no stand-ins")
    end
    for _, role in ipairs(roles) do
      t:renew_deadline()
      local stand_in = assert(stand_ins.in_role(t.job, t.revision, role))
      local broken = broken_promise(t, stand_in)
      if broken then
        t:miss(('as the stand-in "%s", %s has to %s'):format(role, stand_in.calls[1].tool, broken))
      end
    end
  end,
}
