-- Takes a request to its final answer beneath the script: through the input rounds that ask only for their state
-- back, and through the task that it becomes.
local Poller = require("peers.tasks.poller")
local coroutines = require("harness.lua.core.coroutines")
local errors = require("harness.lua.core.errors")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local MOST_ROUNDS = 10
-- A response's stream ends a moment after the response.
local ENDING_MS = 50

local completion = {}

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
local function come_back(call, bend)
  local client = call.client
  local params = values.merge(call.sent.params, { requestState = call.result.requestState })
  if client.url then
    coroutines.wait(function()
      return call.ended
    end, coroutines.scaled(ENDING_MS))
    client.link:disconnect(call)
  end
  if not (call.aborted or call.timed_out or client.link.is_closed) then
    client.last_id = client.last_id + 1
    call:renew(values.merge(call.sent, { id = client.last_id, params = params }))
    client:transmit(call.sent, bend, call)
  end
end

---A server that is sent a wrong state on purpose may well begin again, and that is the script's to see.
---@param call Call just sent
---@param bend Bend
function completion.follow_rounds(call, bend)
  local sent, rounds = call.sent, 0
  local is_about_state = bend.deliberate and values.get(sent.params, "requestState") ~= nil
  if protocol.is_modern(call.client.revision) and protocol.NAMED_BY[sent.method] and not is_about_state then
    function call.goes_on()
      rounds = rounds + 1
      local goes_on = rounds <= MOST_ROUNDS and wants_only_state(call.result)
      coroutines.spawn(function()
        return goes_on and come_back(call, bend)
      end)
      return goes_on
    end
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
