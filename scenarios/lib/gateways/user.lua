-- A client in front of a gateway, whose requests can be followed to the server behind it.
local answers = require("peers.client.answers")
local protocol = require("harness.lua.mcp.protocol")
local upstream = require("scenarios.lib.gateways.upstream")
local values = require("harness.lua.core.values")

local get = values.get
local MOST_ROUNDS = 4

---@class GatewayUser
---@field t GatewayContext
---@field client Client
---@field hello Call
---@field offered table the capabilities that the gateway declared to it
---@field tool string what the gateway calls the upstream's tool
local User = {}
User.__index = User

---@param t GatewayContext
---@param options? ClientOptions
---@return GatewayUser
function User.new(t, options)
  local client = t:client(values.merge(options, { handshake = false }))
  local hello = protocol.is_modern(t.revision) and client:request("server/discover")
    or t:control(client:initialize())
  local offered = hello.ok and values.object(get(hello.result, "capabilities")) or t.capabilities
  local tool = t:listed(client, "tools/list", upstream.TOOL).name
  return setmetatable({ t = t, client = client, hello = hello, offered = offered, tool = tool }, User)
end

---@return boolean can_be_told whether what belongs to no request can reach a legacy client
function User:open_stream()
  return not protocol.is_modern(self.t.revision) and self.client:open_stream()
end

---@return string uri that the gateway lists the upstream's resource under
function User:resource()
  return self.t:listed(self.client, "resources/list", upstream.RESOURCE).uri
end

---Makes a request that the upstream answers with `reply`.
---@param method string
---@param params table
---@param reply? Reply|table by default, as usual
---@param bend? Bend
---@return Call call
---@return ServerCall? arrived
function User:exchange(method, params, reply, bend)
  local server = assert(self.t.upstream)
  local before = #server:received(method)
  server:on(method, reply or function(call)
    call:default()
  end)
  return self.client:request(method, params, bend), server:received(method)[before + 1]
end

---@param reply? Reply|table
---@param params? table
---@param bend? Bend
---@return Call call
---@return ServerCall? arrived
function User:call(reply, params, bend)
  return self:exchange("tools/call", values.merge({ name = self.tool, arguments = {} }, params), reply, bend)
end

---A call of the tool that the upstream leaves for the script to answer.
---@class PendingWork
---@field call Call
---@field is_own fun(call: ServerCall): boolean
---@field held? ServerCall

---@param label string tells it from the scenario's other calls
---@param params? table
---@param bend? Bend
---@param patience_ms? number how long it may take to arrive; without this, it has to
---@return PendingWork
function User:hold(label, params, bend, patience_ms)
  local t, server = self.t, assert(self.t.upstream)
  local function is_own(call)
    return call.method == "tools/call" and get(call.params, "arguments", "label") == label
  end
  server:on(is_own, function() end)
  params = values.merge({ name = self.tool, arguments = { label = label } }, params)
  local call = self.client:send("tools/call", params, bend)
  self.client:wait(function()
    return server:received(is_own)[1] or call:is_over()
  end, patience_ms or t.timeout_ms)
  local held = server:received(is_own)[1]
  if not (held or patience_ms) then
    t:control({
      describe = function()
        return "a call that never reached the upstream met with " .. call:describe()
      end,
    })
  end
  return { call = call, held = held, is_own = is_own }
end

---@param method string
---@param keep? fun(params: table): any
---@return Message? notification the first that it has had
function User:told(method, keep)
  return values.filter(self.client.notifications, function(notification)
    return notification.method == method and (not keep or keep(notification.params))
  end)[1]
end

---What came of an input request of the upstream's.
---@class Inquiry
---@field calls Call[] the client's rounds
---@field arrivals ServerCall[] and the upstream's
---@field asked? table the params that the client was given
---@field answer any what came back to the upstream
---@field cited any[]

---Calls the tool, which asks in the way of the upstream's era, and answers in the way of the client's.
---@param request? table none for a round that has only a state
---@param answer? table
---@param state? string
---@return Inquiry
function User:inquire(request, answer, state)
  local t, inquiry = self.t, { calls = {}, arrivals = {}, cited = {} }
  if request then
    self.client:on(request.method, function(asked)
      inquiry.asked = values.object(asked.params)
      inquiry.cited[#inquiry.cited + 1] = asked.evidence and asked
      return answer
    end)
  end
  local function serve(call)
    table.insert(inquiry.arrivals, call)
    if request and not call.modern then
      local response = call:ask(request.method, request.params)
      inquiry.answer = get(response, "result")
      inquiry.cited[#inquiry.cited + 1] = response and response.request
      inquiry.cited[#inquiry.cited + 1] = response
    elseif not inquiry.arrivals[2] then
      local requests = request and { question = request }
      return call:result({ resultType = "input_required", inputRequests = requests, requestState = state })
    else
      inquiry.answer = get(call.params, "inputResponses", "question")
    end
    call:result(upstream.DONE)
  end
  local params = {}
  repeat
    local call = self:call(serve, params, { timeout_ms = 2 * t.timeout_ms })
    table.insert(inquiry.calls, call)
    local goes_on = get(call.result, "resultType") == "input_required" and protocol.is_modern(t.revision)
    params = goes_on and answers.retry_params(self.client, {}, call.result) or {}
  until not goes_on or inquiry.calls[MOST_ROUNDS]
  table.move(inquiry.calls, 1, #inquiry.calls, #inquiry.cited + 1, inquiry.cited)
  table.move(inquiry.arrivals, 1, #inquiry.arrivals, #inquiry.cited + 1, inquiry.cited)
  return inquiry
end

---Asks to be told of changes.
---@param filter table as a modern client gives it
---@return Call? call nil if a legacy client need not ask
function User:subscribe(filter)
  if protocol.is_modern(self.t.revision) then
    return self.client:listen(filter)
  end
  local uri = get(filter, "resourceSubscriptions", 1)
  return uri and self.client:request("resources/subscribe", { uri = uri })
end

return User
