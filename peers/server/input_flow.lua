-- Serves a fixture that needs input: by rounds of input_required, or in a legacy session by requests.
local forms = require("harness.lua.mcp.input.forms")
local inputs = require("harness.lua.mcp.inputs")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local sampling = require("harness.lua.mcp.input.sampling")
local support = require("harness.lua.mcp.input.support")
local values = require("harness.lua.core.values")

local get = values.get

---@alias Round table<string, table> input requests, or their answers, by key

---@class InputFlow
---@field rounds integer how many it has at most
---@field ask fun(call: ServerCall, round: integer, given: Round): Round after the answers to the round before
---@field finish fun(call: ServerCall, given: Round)
---@field state? "kept"|"single-use"

local input_flow = {}

---@param request table
---@param answer any
---@return boolean
function input_flow.is_valid(request, answer)
  if request.method == inputs.SAMPLING then
    return not sampling.malformed(answer)
  elseif request.method == inputs.ROOTS then
    return json.type(get(answer, "roots")) == "array"
  end
  local action, schema = get(answer, "action"), request.params.requestedSchema
  if action == "accept" then
    return not schema or forms.fits(schema, answer.content or {})
  end
  return action == "decline" or action == "cancel"
end

---@param call ServerCall
---@param requests Round
---@return table? lacking
function input_flow.lacking(call, requests)
  local declared, lacking = call.message:capabilities("client"), {}
  declared = not call.modern and get(call:session(), "capabilities") or declared
  for _, request in pairs(requests) do
    lacking = values.merge(lacking, support.lacks(declared, request))
  end
  return next(lacking) and lacking
end

---The server remembers each state that it gave out and for what, which serves as a signature would.
---@param call ServerCall
---@return table<string, { name: string, round: integer, is_spent?: boolean }>
local function issued_by(call)
  call.server.state[input_flow] = call.server.state[input_flow] or {}
  return call.server.state[input_flow]
end

---@param call ServerCall
---@param script InputFlow
---@param round integer
---@return string
local function issue(call, script, round)
  local name = call.params.name
  local serial = script.state == "single-use" and call.server.recorder:new_id() or 0
  local state = ("%s.%d.%d"):format(name, round, serial)
  issued_by(call)[state] = { name = name, round = round }
  return state
end

---@param call ServerCall
---@param script InputFlow
---@return integer? round the one that the call's state is of; nil if that does not verify
function input_flow.redeem(call, script)
  local issued = issued_by(call)[call.params.requestState]
  if issued and issued.name == call.params.name and not issued.is_spent then
    issued.is_spent = script.state == "single-use"
    return issued.round
  end
end

---@param requests Round
---@param responses any
---@return Round? given nil unless each request has a valid answer
function input_flow.answers_to(requests, responses)
  local given = {}
  for key, request in pairs(requests) do
    given[key] = get(responses, key)
    if not input_flow.is_valid(request, given[key]) then
      return nil
    end
  end
  return given
end

---@param call ServerCall
---@return boolean
function input_flow.is_malformed(call)
  return call.params.inputResponses ~= nil and not values.is_object(call.params.inputResponses)
end

---@param call ServerCall
---@param script InputFlow
local function by_rounds(call, script)
  local has_state = call.params.requestState ~= nil
  local round = not has_state and 1 or input_flow.redeem(call, script)
  if not round or input_flow.is_malformed(call) then
    return call:error(protocol.INVALID_PARAMS, { message = "The state or the answers are not valid" })
  end
  local requests = script.ask(call, round, {})
  local given = (has_state or not script.state)
    and input_flow.answers_to(requests, call.params.inputResponses)
  if given then
    round = round + 1
    requests = round <= script.rounds and script.ask(call, round, given) or {}
  end
  local lacking = input_flow.lacking(call, requests)
  if lacking then
    call:error(protocol.MISSING_CAPABILITY, { data = { requiredCapabilities = lacking } })
  elseif next(requests) then
    local state = script.state and issue(call, script, round)
    call:result({ resultType = "input_required", inputRequests = requests, requestState = state })
  else
    script.finish(call, given or {})
  end
end

---@param call ServerCall
---@param requests Round
---@return Round? given nil unless the client can answer them all, and does
local function request_each(call, requests)
  if input_flow.lacking(call, requests) then
    return nil
  end
  local responses = {}
  for _, key in ipairs(values.keys(requests)) do
    responses[key] = get(call:ask(requests[key].method, requests[key].params), "result")
  end
  return input_flow.answers_to(requests, responses)
end

---@param call ServerCall
---@param script InputFlow
local function by_requests(call, script)
  local given = {}
  for round = 1, script.rounds do
    local requests = script.ask(call, round, given)
    if not next(requests) then
      break
    end
    local answers = request_each(call, requests)
    if not answers then
      return call:error(
        protocol.INTERNAL_ERROR,
        { message = "The client did not give the input that is needed" }
      )
    end
    given = answers
  end
  script.finish(call, given)
end

---@param script InputFlow
---@return Reply
function input_flow.serve(script)
  return function(call)
    (call.modern and by_rounds or by_requests)(call, script)
  end
end

return input_flow
