-- Pairs each request that has a flaw with what came of it, and with its control: a request that had none,
-- and was served. The control may come later.
local TrafficLog = require("harness.lua.trace.traffic_log")
local flaws = require("harness.lua.trace.flaws")
local is_rate_limit = require("harness.lua.mcp.is_rate_limit")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local validity = require("harness.lua.mcp.validity")
local values = require("harness.lua.core.values")

-- A proxy may run for days.
local MOST_CONTROLS, MOST_WAITING = 1024, 256
-- These are about the HTTP request, whatever message it has.
local NOT_OF_THE_MESSAGE = { 405, 406, 414, 415, 421, 431 }
local OF_THE_REQUEST = { protocol.METHOD_NOT_FOUND, protocol.INVALID_PARAMS }

---@class FlawedOutcome: Outcome
---@field request Message
---@field flaw Flaw its gravest
---@field has_other_flaws boolean
---@field response? Message
---@field event? Event at which it was clear that none would come
---@field is_refused boolean by an error, or by an error status
---@field control? Message
local Outcome = {}
Outcome.__index = Outcome

---@return string
function Outcome:describe()
  local status = self.status and ("HTTP %d with "):format(self.status) or ""
  if self.error ~= nil then
    local code, words = values.get(self.error, "code"), values.get(self.error, "message")
    return ("%serror %s %s"):format(status, values.show(code), values.show(words))
  elseif self.ok then
    return status .. (values.get(self.result, "isError") == true and "a result with isError" or "a result")
  elseif self.response then
    return status .. self.response:summary()
  end
  return status .. (self.event.event == "timeout" and "no response in time" or "no response")
end

---@return Evidence[]
function Outcome:evidence()
  local evidence = self.request:evidence()
  evidence[1].text = ("%s with %s"):format(evidence[1].text, self.flaw.words)
  evidence[2] = (self.response or TrafficLog.cite(self.event)):evidence()[1]
  evidence[2].text = self.response and evidence[2].text or "<- " .. self:describe()
  for _, message in ipairs({ self.control, values.get(self.control, "response") }) do
    table.insert(evidence, message:evidence()[1])
  end
  return evidence
end

---@class FlawedRequests
---@field show fun(outcome: FlawedOutcome) is given one at once, and again if its control comes later
---@field controls table<string, Message>
---@field control_count integer
---@field waiting FlawedOutcome[]
---@field not_found? FlawedOutcome the latest 404 in a session, which counts once that is seen to go on
local FlawedRequests = {}
FlawedRequests.__index = FlawedRequests

---@param show fun(outcome: FlawedOutcome)
---@return FlawedRequests
function FlawedRequests.new(show)
  return setmetatable({ show = show, controls = {}, control_count = 0, waiting = {} }, FlawedRequests)
end

---@param request Message
---@param is_own boolean
---@return string key that it has in common with its control
local function key_of(request, is_own)
  local era = request.from .. protocol.revision(request.revision).era
  if not is_own then
    return era
  end
  local target = request.params[protocol.NAMED_BY[request.method]]
  return era .. request.method .. (type(target) == "string" and " " .. target or "")
end

---@param self FlawedRequests
---@param request Message
---@param key string
local function add_control(self, request, key)
  if self.controls[key] then
    return
  end
  self.control_count = self.control_count % MOST_CONTROLS + 1
  self.controls = self.control_count == 1 and {} or self.controls
  self.controls[key] = request
  self.waiting = values.filter(self.waiting, function(outcome)
    outcome.control = key_of(outcome.request, outcome.flaw.has_own_control) == key and request or nil
    if outcome.control then
      self.show(outcome)
    end
    return not outcome.control
  end)
end

---A script that sent the same with success knows that a 403 is not for want of leave.
---@param outcome FlawedOutcome
---@return boolean whether its status can be the receiver's answer to the flaw
local function is_about_flaw(outcome)
  local status, request, kind = outcome.status, outcome.request, outcome.flaw.kind
  if is_rate_limit(outcome.error, request.params) then
    return false
  elseif status == 403 then
    return outcome.flaw.has_own_control == true and request.deliberate == true and not request.headers.origin
  elseif
    status == 404
    and request.headers["mcp-session-id"]
    and not request.channel.conversation.default_revision
  then
    return kind == "ended-session"
  end
  return not (values.has(protocol.GATEWAY_STATUSES, status) or values.has(NOT_OF_THE_MESSAGE, status))
end

---@param outcome FlawedOutcome
---@return boolean whether the receiver is bound to refuse it
local function is_binding(outcome)
  local flaw, eras = outcome.flaw, outcome.request.channel.conversation.declared.eras
  if flaw.is_doubtful and not outcome.is_refused then
    return values.get(outcome.result, "isError") == true
  elseif flaw.may_be_legacy and not (eras and not eras.legacy) then
    local is_modern = values.get(outcome.error, "code") == protocol.INVALID_PARAMS
      or outcome.response and protocol.is_from_modern_server(outcome.response)
    return is_modern and not (eras and outcome.ok and flaw.kind == "version-header") or false
  end
  return flaw.kind ~= "other"
end

---@param self FlawedRequests
---@param outcome FlawedOutcome
local function judge(self, outcome)
  self.show(outcome)
  self.waiting[#self.waiting + 1] = not outcome.control and #self.waiting < MOST_WAITING and outcome or nil
end

---@param self FlawedRequests
---@param request Message
---@param response? Message
---@param event? Event
local function conclude(self, request, response, event)
  local flaw = request.flaws[1]
  local status = request.from == "client" and request.channel.server.status or nil
  local outcome = setmetatable({
    request = request,
    flaw = flaw,
    has_other_flaws = request.flaws[2] ~= nil,
    response = response and response:outline(),
    event = event,
    status = status,
    ok = response and response.kind == "result",
    result = response and response:outline().result,
    error = response and response.error,
    is_refused = response and response.kind == "error" or (status or 0) >= 400,
    control = self.controls[key_of(request, flaw.has_own_control)],
  }, Outcome)
  if not (is_about_flaw(outcome) and is_binding(outcome)) then
    return
  end
  local may_be_of_session = status == 404
    and request.headers["mcp-session-id"]
    and flaw.kind ~= "ended-session"
    and not values.has(OF_THE_REQUEST, values.get(outcome.error, "code"))
  if may_be_of_session then
    self.not_found = outcome
  else
    judge(self, outcome)
  end
end

---@param message Message one that the subject received
function FlawedRequests:received(message)
  if message.kind == "request" or message.kind == "invalid" then
    message.flaws = flaws.of(message)
  end
end

---@param message Message one that the subject sent
function FlawedRequests:sent(message)
  local request, not_found = message.request, self.not_found
  if
    not_found
    and message.kind == "result"
    and request
    and request.seq > not_found.request.seq
    and message.channel.conversation == not_found.request.channel.conversation
  then
    self.not_found = nil
    judge(self, not_found)
  end
  if message.kind == "request" and message.from == "client" then
    -- A client shows that it works by its requests, and may never be asked anything else.
    return add_control(self, message, "server" .. protocol.revision(message.revision).era)
  elseif not (request and request.flaws) or request.cancelled then
    return
  elseif request.flaws[1] then
    local is_guess = (message.id or json.null) == json.null and request.follows_fault
    return not is_guess and conclude(self, request, message)
  elseif message.kind == "result" and message.body.isError ~= true then
    add_control(self, request, key_of(request, false))
    add_control(self, request, key_of(request, true))
  end
end

---Silence is an answer to the flaw only if the script meant it. Otherwise the request is just unanswered.
---@param request Message a client's, which got no response
---@param event Event
function FlawedRequests:unanswered(request, event)
  local channel = request.channel
  local is_resumable = channel.server.last_event_id and not protocol.is_modern(request.revision)
  local is_silence = request.deliberate
    and not validity.may_be_misread(request)
    and not (event.event == "end" and (is_resumable or channel.transport == "stdio" and channel.client.ended))
  if values.get(request.flaws, 1) and (is_silence or (channel.server.status or 0) >= 400) then
    conclude(self, request, nil, event)
  end
end

return FlawedRequests
