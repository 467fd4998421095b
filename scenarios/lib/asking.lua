-- For scenarios that ask a client for one piece of input, in whichever way the revision has.
local check_no_loss = require("scenarios.lib.variety.loss")
local http = require("peers.server.http")
local input_flow = require("peers.server.input_flow")
local inputs = require("harness.lua.mcp.inputs")
local mrtr = require("scenarios.lib.mrtr")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local asking = {}

local KEY = "question"

---What came back on the wire for an input request.
---@class InputAnswer: Outcome
---@field call ServerCall during which it was asked
---@field outcome Command that call's, as the application saw it
---@field reply? Message the response, or the retry
local Answer = {}
Answer.__index = Answer

---@return string
function Answer:describe()
  if self.ok then
    return "the answer " .. values.show(self.result)
  end
  return self.error ~= nil and "the error " .. values.show(self.error)
    or "no answer; the call ended in " .. self.outcome:describe()
end

---@return Evidence[]
function Answer:evidence()
  local evidence = self.call:evidence()
  for _, message in ipairs({ self.reply, self.reply and self.reply.request }) do
    table.insert(evidence, message:evidence()[1])
  end
  return evidence
end

---One client, connected to a server that asks what it is told to.
---@class AskingSession
---@field t Context
---@field server Server
---@field connection Command
---@field shown? integer how many requests the application has been given
local AskingSession = {}
AskingSession.__index = AskingSession

---@param t Context
---@param capabilities table
---@param answers? table<string, table> by default, the canned one for each capability
---@param more? table further options of the connection
---@return AskingSession
function asking.connect(t, capabilities, answers, more)
  if protocol.is_modern(t.revision) and not t:has("input-auto") then
    t:not_applicable("the client leaves input requests to the application")
  end
  local canned = {}
  for method, name in pairs(protocol.INPUT_CAPABILITY) do
    canned[method] = capabilities[name] and inputs.ANSWERS[method]
  end
  local server = t:server()
  local options = values.merge({ capabilities = capabilities, answers = answers or canned }, more)
  return setmetatable(
    { t = t, server = server, connection = t:control(t.subject:connect(server, options)) },
    AskingSession
  )
end

---@return Command outcome
function AskingSession:call()
  return self.connection:request("tools/call", mrtr.PARAMS["tools/call"])
end

---@param request table one that has just been answered
---@param answer InputAnswer
function AskingSession:check_shown(request, answer)
  local t, sent = self.t, values.merge(request.params)
  -- An SDK may choose its handler by these, and not hand them on.
  sent.mode, sent.includeContext = nil, nil
  local events = values.filter(
    t:has("input-events") and not t.served and self.connection.events or {},
    function(event)
      return event.message.event == "input"
    end
  )
  if next(sent) and #events > (self.shown or 0) then
    local check = t:check("input:request:reaches-application", answer)
    check_no_loss(check, request.method, sent, events[#events].message.params)
  end
  self.shown = #events
end

---@param request table
---@param is_wrong? boolean it breaks a rule on purpose
---@return InputAnswer
function AskingSession:ask(request, is_wrong)
  local answer, before = setmetatable({}, Answer), #self.server:received("tools/call")
  local is_undeclared
  self.server:once("tools/call", function(call)
    is_undeclared = input_flow.lacking(call, { request }) ~= nil
    call.deliberate = is_wrong or is_undeclared
    if call.modern then
      return mrtr.asks({ inputRequests = { [KEY] = request } })(call)
    end
    answer.reply = call:ask(request.method, request.params)
    call:default()
  end)
  answer.outcome = self:call()

  local call, retry = table.unpack(self.server:received("tools/call"), before + 1)
  answer.call = self.t:arrived(call)
  if
    is_undeclared
    and not is_wrong
    and (self.t.by_hand or self.t.served and not self.t:has("answers-undeclared"))
  then
    self.t:skip("needs a client that declares what " .. request.method .. " takes")
  elseif call.modern then
    answer.reply, answer.result =
      values.get(retry, "message"), values.get(retry, "params", "inputResponses", KEY)
  elseif answer.reply then
    answer.result, answer.error = answer.reply.result, answer.reply.error
  end
  -- A program that has answered once shows that it is not for want of a user that it now does not.
  local is_refused = answer.result == nil and values.get(answer.error, "code") ~= protocol.METHOD_NOT_FOUND
  local is_automatic = not self.t.by_hand and (self.has_answered or is_wrong)
  if self.t.served and is_refused and not is_automatic and not (is_wrong and answer.error) then
    self.t:skip("no answer came, and without a driver that may be the user's choice")
  end
  self.has_answered = self.has_answered or answer.result ~= nil
  answer.ok, answer.hides_result = answer.result ~= nil, self.t.served
  if answer.ok and not is_wrong then
    self:check_shown(request, answer)
  end
  return answer
end

---For what rests on the application giving a certain answer, or having certain capabilities.
function AskingSession:demand_driver()
  if self.t.served then
    self.t:skip("needs a driver, which can be told what to declare and what to answer")
  end
end

---An elicitation in URL mode. It points at a listener of our own, in case the client fetches it.
---@param t Context
---@return table request
---@return Channel[] fetches the requests that come to that listener
function asking.visit(t)
  local fetches = {}
  local function receive(_, exchange)
    table.insert(fetches, exchange.channel)
    exchange:respond(404)
  end
  local port = http.listen({ recorder = t.recorder, is_aside = true, receive = receive }, 0)
  local id = not protocol.is_modern(t.revision) and "visit-1" or nil
  local query = t:catalogue_has(3) and "?next=%2Fa%26b" or ""
  return inputs.visit(("http://127.0.0.1:%d/connect%s"):format(port, query), id), fetches
end

---@param check Check
---@param answer InputAnswer
---@param ... string the path of a capability
---@return Check
function asking.declared(check, answer, ...)
  local declared = answer.call.message:capabilities("client")
  return check:value(
    values.get(declared, ...),
    table.concat({ ... }, ".") .. " declared",
    "capabilities",
    declared
  )
end

return asking
