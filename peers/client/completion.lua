-- Takes a request to its final answer beneath the script: through the input rounds that ask only for their state
-- back, past a rate limit, and through the task that it becomes.
local Poller = require("peers.tasks.poller")
local coroutines = require("harness.lua.core.coroutines")
local errors = require("harness.lua.core.errors")
local is_rate_limit = require("harness.lua.mcp.is_rate_limit")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local MOST_ROUNDS = 10
-- All workers meet with the same limit, so each pauses for another time.
local MOST_PAUSES, LONGEST_PAUSE_MS = 20, 1200
-- A response's stream ends a moment after the response.
local ENDING_MS = 50

local completion = {}

---A limit that has outlasted all the pauses is not waited out in each further scenario.
---@type table<string, boolean?> by method
local is_lasting = {}

---@param result any
---@return boolean
local function wants_only_state(result)
  return values.get(result, "resultType") == "input_required"
    and type(result.requestState) == "string"
    and not next(values.object(result.inputRequests))
end

---The same call stands for each round in turn, so it can be waited for or cancelled as one.
---@param call Call
---@param bend Bend
---@param params any
---@param pause_ms number
local function come_back(call, bend, params, pause_ms)
  local client = call.client
  if client.url then
    coroutines.wait(function()
      return call.ended
    end, coroutines.scaled(ENDING_MS))
    client.link:disconnect(call)
  end
  if pause_ms > 0 then
    coroutines.pause(pause_ms)
  end
  if not (call.aborted or call.timed_out or client.link.is_closed) then
    client.last_id = client.last_id + 1
    call:renew(values.merge(call.sent, { id = client.last_id, params = params }))
    client:transmit(call.sent, bend, call)
  end
end

---Each call of a real tool may have effects, and its user may well be testing its limit.
---@param call Call
---@param bend Bend
---@param attempts Attempts
---@return number? ms how long to pause, if it met with a rate limit and is to be sent again
local function pause_for_limit(call, bend, attempts)
  local retries, sent = call.client.retries, call.sent
  local is_real_tool = sent.method == "tools/call"
    and not tostring(values.get(sent.params, "name")):find("^test_")
  if not (retries and is_rate_limit(call.error, sent.params)) or is_real_tool then
    is_lasting[sent.method] = not call.ok and is_lasting[sent.method] or nil
    return nil
  elseif bend.id ~= nil or bend.body then
    local reason = "needs a server that does not limit its rate just then; it gave " .. call:describe()
    errors.raise({ stop = { verdict = "not-exercised", reason = reason } })
  end
  attempts.most = is_lasting[sent.method] and 1 or MOST_PAUSES
  is_lasting[sent.method] = is_lasting[sent.method] or attempts.pauses == MOST_PAUSES
  return retries:back_off(attempts, call:describe(), math.random(LONGEST_PAUSE_MS))
end

---A server that is sent a wrong state on purpose may well begin again, and that is the script's to see.
---@param call Call just sent
---@param bend Bend
function completion.follow_rounds(call, bend)
  local sent, rounds, attempts = call.sent, 0, { what = call.sent.method }
  local is_about_state = bend.deliberate and values.get(sent.params, "requestState") ~= nil
  local has_rounds = protocol.is_modern(call.client.revision)
    and protocol.NAMED_BY[sent.method]
    and not is_about_state
  function call.goes_on()
    local params, pause_ms = call.sent.params, pause_for_limit(call, bend, attempts)
    if not pause_ms and has_rounds and rounds < MOST_ROUNDS and wants_only_state(call.result) then
      params, pause_ms, rounds =
        values.merge(params, { requestState = call.result.requestState }), 0, rounds + 1
    end
    if pause_ms then
      coroutines.spawn(function()
        come_back(call, bend, params, pause_ms)
      end)
    end
    return pause_ms ~= nil
  end
end

---Gives the call the outcome of its task, if it was answered with one.
---@param call Call
function completion.follow_task(call)
  local client, task = call.client, call.result
  if values.get(task, "resultType") ~= "task" or type(task.taskId) ~= "string" then
    return
  end
  local capabilities = protocol.META.client_capabilities
  local meta = { [capabilities] = values.get(call.sent.params, "_meta", capabilities) }
  local ending = Poller.new({
    is_modern = true,
    timeout_ms = client.timeout_ms,
    ask = function(method, params)
      return client:request(method, values.merge(params, { _meta = meta }))
    end,
    answer = function() end,
  }):follow(task)
  if ending.result == nil and values.get(ending.error, "code") == nil then
    errors.raise({ stop = { verdict = "not-exercised", reason = "needs a task that soon ends by itself" } })
  end
  call.result, call.error, call.ok = ending.result, ending.error, ending.result ~= nil
end

return completion
