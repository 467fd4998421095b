-- What the scenarios for gateways share: the two ends, and following one message from the one to the other.
local answers = require("peers.client.answers")
local builders = require("peers.server.builders")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local get = values.get
local MOST_ROUNDS = 4
local REPEAT_MS = 250

local gateways = {}

---The cases of a scenario that is played with an upstream of each era that the gateway joins to the run's.
gateways.ERAS = {
  ["same-era"] = { needs = { "same-era" } },
  ["across-eras"] = { needs = { "across-eras" }, is_across = true },
}

gateways.TOOL, gateways.PROMPT, gateways.RESOURCE = "relay_tool", "relay_prompt", "test://relay/resource"
gateways.DONE = builders.tool_result("done")

---Its description tells it from the others, whatever the gateway calls it.
---@param name string
---@param listed? table more of its definition
---@return Fixture
function gateways.tool(name, listed)
  local usual = { description = "The upstream calls this " .. name .. ".", inputSchema = { type = "object" } }
  return builders.tool(builders.always(gateways.DONE), values.merge(usual, listed))
end

---A server with one tool, one prompt and one resource.
---@param t GatewayContext
---@param case { is_across?: boolean, needs?: string[] }
---@param options? ServerOptions
---@return Server
function gateways.server(t, case, options)
  local prompt = { description = "The upstream's prompt.", arguments = { { name = "topic" } } }
  local resource = { name = "relay_resource", uri = gateways.RESOURCE, mimeType = "text/plain" }
  return t:server(values.merge({
    era = case.is_across and t:upstream_era(true) or nil,
    tools = { [gateways.TOOL] = gateways.tool(gateways.TOOL) },
    prompts = {
      [gateways.PROMPT] = { listed = prompt, serve = builders.always(builders.prompt_result("asked")) },
    },
    resources = {
      [gateways.RESOURCE] = {
        listed = resource,
        serve = builders.always({ contents = { { uri = gateways.RESOURCE, text = "read" } } }),
      },
    },
    templates = {},
  }, options))
end

---A client of the gateway, and what it has learnt.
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
function gateways.user(t, options)
  local client = t:client(values.merge(options, { handshake = false }))
  local hello = protocol.is_modern(t.revision) and client:request("server/discover")
    or t:control(client:initialize())
  local offered = hello.ok and values.object(get(hello.result, "capabilities")) or t.capabilities
  local tool = t:listed(client, "tools/list", gateways.TOOL).name
  return setmetatable({ t = t, client = client, hello = hello, offered = offered, tool = tool }, User)
end

---@return boolean can_be_told whether what belongs to no request can reach a legacy client
function User:open_stream()
  return not protocol.is_modern(self.t.revision) and self.client:open_stream()
end

---@return string uri that the gateway lists the upstream's resource under
function User:resource()
  return self.t:listed(self.client, "resources/list", gateways.RESOURCE).uri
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
---@class HeldCall
---@field call Call
---@field is_own fun(call: ServerCall): boolean
---@field held? ServerCall

---@param label string tells it from the scenario's other calls
---@param params? table
---@param bend? Bend
---@param patience_ms? number how long it may take to arrive; without this, it has to
---@return HeldCall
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
    call:result(gateways.DONE)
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

---@param t GatewayContext
---@param arrived ServerCall
---@return string revision the older of the two that the gateway speaks, which has all that both have
function gateways.older_revision(t, arrived)
  local behind = assert(arrived.message).revision
  return protocol.is_later(behind, t.revision) and t.revision or behind
end

---@param t GatewayContext
---@param act fun()
---@return Message? message the last that it sent
function gateways.sent(t, act)
  local last
  function t.recorder.on_message(message)
    last = message
  end
  act()
  t.recorder.on_message = nil
  return last
end

---@param t GatewayContext
---@return any citable the latest message or event
function gateways.latest(t)
  local recent = t.recorder.traffic_log.recent
  return recent[#recent]
end

---@param t GatewayContext
---@param call Call
---@param wait_ms number which may be longer than a scenario is allowed
---@return boolean is_over
function gateways.await_end(t, call, wait_ms)
  for _ = 1, math.ceil(wait_ms / t.timeout_ms) do
    t:renew_deadline()
    t.retries:wait(function()
      return call:is_over()
    end, math.min(wait_ms, t.timeout_ms))
    wait_ms = wait_ms - t.timeout_ms
  end
  return call:is_over()
end

---Checks that a call ends in some kind of error.
---@param t GatewayContext
---@param id string
---@param call Call
---@param wait_ms number
---@param ... any to cite
---@return boolean fails
function gateways.check_fails(t, id, call, wait_ms, ...)
  local is_over = gateways.await_end(t, call, wait_ms)
  local fails = is_over and (not call.ok or get(call.result, "isError") == true)
  local silence = ("nothing within %g s"):format(wait_ms / 1000)
  t:check(id, call, ...):that(fails, "an error at the client", is_over and call:describe() or silence)
  return fails
end

---Nothing tells when a gateway has subscribed upstream, so the change is announced until it has its effect.
---@generic T
---@param t GatewayContext
---@param method string
---@param params? table
---@param effect fun(): T?
---@return T? effect nil if the time ran out
---@return Message? sent the last announcement, if anyone was there to take it
function gateways.announce(t, method, params, effect)
  local seen, sent
  t:renew_deadline()
  -- The full time is for the first that goes missing.
  for _ = 1, math.ceil(t.timeout_ms / (t.has_failed_check and 5 or 1) / REPEAT_MS) do
    sent = gateways.sent(t, function()
      assert(t.upstream):publish(method, params)
    end) or sent
    seen = t.retries:wait(effect, REPEAT_MS)
    if seen then
      break
    end
  end
  return seen, sent
end

---@param call ServerCall
---@return any sign that the gateway has cancelled it, in the way of the upstream's era and transport
function gateways.cancellation_of(call)
  if call.modern and call.http then
    return call.http.closed and not call.answered and call
  end
  return values.filter(call.server:received("notifications/cancelled"), function(notice)
    return values.same(notice.params.requestId, call.id) and notice:session() == call:session()
  end)[1]
end

---Checks that what one end got has all that the other sent.
---@param check Check
---@param receiver "client"|"upstream"
---@param got any
---@param sent table
---@param place string of both, in their messages
---@return Check
function gateways.check_arrival(check, receiver, got, sent, place)
  local pointer, observed, expected = values.difference(got, sent)
  local words = ("%s%s %%s at the %s"):format(place, (pointer or ""):gsub("%%", "%%%%"), receiver)
  return check:that(not pointer, words:format(values.show(expected)), words:format(values.show(observed)))
end

return gateways
