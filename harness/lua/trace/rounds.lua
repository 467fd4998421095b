-- Relates a modern client's retry to the input_required result that it answers. Nothing on the wire names
-- that result, so it is found by the call, the state and the keys of the answers.
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

-- A proxy may run for days.
local MOST_KEPT = 256

---@class InputRound
---@field response Message the result that asks
---@field target string the method of its call, and what that names
---@field call string those and the arguments
---@field state any
---@field asked table<string, any> its input requests
---@field previous? InputRound the one that its request answered
---@field is_retried? boolean
---@field is_over? boolean a retry of it was served

---@class Rounds
---@field kept InputRound[] oldest first
local Rounds = {}
Rounds.__index = Rounds

---@return Rounds
function Rounds.new()
  return setmetatable({ kept = {} }, Rounds)
end

---@param request Message
---@return string target
---@return string call
local function call_of(request)
  local params = request.params
  local target = request.method .. " " .. tostring(params[protocol.NAMED_BY[request.method]])
  return target, target .. " " .. json.encode(values.object(params.arguments))
end

---@param holder table params or a result
---@return any state nil for null too
function Rounds.state_of(holder)
  if holder.requestState ~= json.null then
    return holder.requestState
  end
end

---@param accepts fun(round: InputRound): any
---@return InputRound? round the latest
function Rounds:find(accepts)
  for i = #self.kept, 1, -1 do
    if accepts(self.kept[i]) then
      return self.kept[i]
    end
  end
end

---@param request Message
---@return boolean whether what it names has ever asked for input
function Rounds:has_asked(request)
  local target = call_of(request)
  return self:find(function(round)
    return round.target == target
  end) ~= nil
end

---@param self Rounds
---@param request Message
---@return InputRound? round that it answers
---@return InputRound? foreign another request's, whose state or answers it has
local function match(self, request)
  local state, answers = Rounds.state_of(request.params), values.object(request.params.inputResponses)
  local target, call = call_of(request)
  local function is_open(round)
    return round.call == call and not round.is_over
  end
  local function is_source(round)
    return state ~= nil and round.state == state or state == nil and round.asked[next(answers) or false]
  end
  local own = self:find(function(round)
    return is_open(round)
      and round.state == state
      and values.same(values.keys(round.asked), values.keys(answers))
  end) or self:find(function(round)
    return is_open(round) and round.state == state
  end)
  local open, source = own or self:find(is_open), not own and self:find(is_source)
  if not source or open and source.call == call then
    return open
  elseif not open and source.target == target and not source.is_retried then
    return source
  end
  return nil, source
end

---@param message Message
function Rounds:learn(message)
  local request, body = message.request, message.body
  if message.kind == "request" and message.method ~= "tasks/update" then
    if Rounds.state_of(body) ~= nil or next(values.object(body.inputResponses)) then
      message.round, message.foreign_round = match(self, message)
      if message.round then
        message.round.is_retried = true
      end
    end
  elseif message.kind == "result" and request and request.kind == "request" then
    if request.round and body.isError ~= true then
      request.round.is_over = true
    end
    if body.resultType == "input_required" then
      local target, call = call_of(request)
      local round = { response = message, target = target, call = call, previous = request.round }
      round.state, round.asked = Rounds.state_of(body), values.object(body.inputRequests)
      table.insert(self.kept, round)
      if #self.kept > MOST_KEPT then
        table.remove(self.kept, 1).previous = nil
      end
    end
  end
end

return Rounds
