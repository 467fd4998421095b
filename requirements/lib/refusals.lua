-- Makes the `on_flawed` of a requirement that a kind of flawed request is refused.
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local get = values.get

local refusals = {}

-- Without a control, these may be for something that the wire does not show, such as an unknown name.
local OF_ANY_REQUEST = {
  protocol.METHOD_NOT_FOUND,
  protocol.INVALID_PARAMS,
  protocol.INTERNAL_ERROR,
  protocol.RESOURCE_NOT_FOUND,
  protocol.MISSING_CAPABILITY,
}

---@alias FlawedRule fun(check: Check, outcome: FlawedOutcome)

---A result needs no control. A refusal does, and has to have no other flaw that would explain it.
---@param kinds string[]
---@param rule FlawedRule
---@return FlawedRule
function refusals.on(kinds, rule)
  return function(check, outcome)
    local is_telling = outcome.ok or outcome.control and not (outcome.has_other_flaws and outcome.is_refused)
    -- A server that only has the client come back with a state has yet to look at the request.
    local is_put_off = get(outcome.result, "resultType") == "input_required"
      and not next(values.object(outcome.result.inputRequests))
    if is_telling and not is_put_off and values.has(kinds, outcome.flaw.kind) then
      rule(check, outcome)
    end
  end
end

---@param outcome FlawedOutcome
---@return boolean whether the server wants input before it looks at the request
function refusals.wants_input(outcome)
  return get(outcome.result, "resultType") == "input_required"
    or get(outcome.error, "code") == protocol.MISSING_CAPABILITY
end

---@param check Check
---@param outcome FlawedOutcome
---@param ok any
---@param what string
---@return Check
function refusals.demand(check, outcome, ok, what)
  return check:that(ok, ("%s for %s"):format(what, outcome.flaw.words), outcome:describe())
end

---Any error will do, and so will an error status.
---@param ... string the kinds
---@return FlawedRule
function refusals.any(...)
  return refusals.on({ ... }, function(check, outcome)
    if not refusals.wants_input(outcome) then
      refusals.demand(check, outcome, outcome.is_refused, "a refusal")
    end
  end)
end

---@param check Check
---@param outcome FlawedOutcome
---@param codes integer[] any of which will do
---@param status? integer on HTTP
---@return boolean is_met
function refusals.expect(check, outcome, codes, status)
  local code = get(outcome.error, "code")
  local has_code, has_status = values.has(codes, code), not status or (outcome.status or status) == status
  local is_plain = not outcome.has_other_flaws and code and not values.has(OF_ANY_REQUEST, code)
  local is_met = has_code and has_status
  local is_telling = outcome.control and (is_met or not (outcome.has_other_flaws and outcome.is_refused))
    or outcome.ok
    or is_plain and not is_met
  if is_telling then
    check:refused(outcome, table.unpack(codes))
    if status and outcome.request.channel.transport == "http" then
      check:status(outcome, status)
    end
  end
  return is_telling and is_met or false
end

---@param kinds string[]
---@param codes integer[] any of which will do
---@param status? integer on HTTP
---@return FlawedRule
function refusals.with(kinds, codes, status)
  return function(check, outcome)
    if values.has(kinds, outcome.flaw.kind) then
      refusals.expect(check, outcome, codes, status)
    end
  end
end

---Makes the `on_notification` for a flawed subscriptions/listen. One that is served has no response for
---`on_flawed` to see, only an acknowledgment.
---@param ... string the kinds
---@return fun(check: Check, notification: Message)
function refusals.of_listen(...)
  local kinds = { ... }
  return function(check, notification)
    local flaw = notification.method == protocol.ACKNOWLEDGED and get(notification.subscription, "flaws", 1)
    if flaw and not flaw.may_be_legacy and values.has(kinds, flaw.kind) then
      check:that(false, "a refusal for " .. flaw.words, "an acknowledgment")
    end
  end
end

---A tool may have changed since a real client listed it.
---@param request Message
---@return any whether they are known to be
local function has_right_headers(request)
  local is_known = request.method ~= "tools/call"
    or request.channel.conversation.default_revision and request:tool(request.params.name)
  return is_known and request.flaws and not get(request.flaws, 1, "is_of_transport")
end

---Makes an `on_response` of the rule that a request which is unusual, and has no flaw, is not taken for one
---with a bad header.
---@param is_unusual fun(request: Message): any
---@return fun(check: Check, response: Message)
function refusals.not_for(is_unusual)
  return function(check, response)
    local request = response.request
    if request and has_right_headers(request) and is_unusual(request) then
      local code = get(response.error, "code")
      check:that(
        code ~= protocol.HEADER_MISMATCH,
        "no -32020, as the headers agree with the body",
        "error -32020"
      )
    end
  end
end

---@param request? Message
---@return boolean whether the subject received it, and nothing is wrong with it
function refusals.is_sound(request)
  return request ~= nil and request.flaws ~= nil and not request.flaws[1] and not request.deliberate
end

---Makes an `on_response` of the rule that a server has the methods of a capability that it declared.
---@param ... string the path to the capability
---@return fun(check: Check, response: Message)
function refusals.has_method(...)
  local path = { ... }
  return function(check, response)
    local request = response.request
    local is_sound = refusals.is_sound(request)
    local is_lacking = get(response.error, "code") == protocol.METHOD_NOT_FOUND
    if
      is_sound
      and (is_lacking or response.result)
      and get(response:capabilities("server"), table.unpack(path))
    then
      ---@cast request -nil
      check:that(
        not is_lacking,
        ("%s, as %s is declared"):format(request.method, table.concat(path, ".")),
        "error -32601"
      )
    end
  end
end

return refusals
