-- One request's way through the balancer. If a replica refuses it, it is sent to the one that has its
-- state, which is the control. The scenario and the rules get only the last answer, so state that does not
-- carry over is reported once, here.
local Check = require("harness.lua.rules.check")
local Message = require("harness.lua.trace.message")
local TrafficLog = require("harness.lua.trace.traffic_log")
local framing = require("native.framing")
local json = require("native.json")
local limits = require("harness.lua.core.limits")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

-- These say nothing of the request, and the client sends it again.
local TRANSIENT = { [429] = true, [503] = true }
local LONGEST_QUOTED = 4096

---@class Route
---@field balancer Balancer
---@field client Client
---@field request table
---@field replica integer the one that it is at
---@field onward integer[] those that it goes to if it is refused
---@field issued? IssuedState what it brings back
---@field kind? StateKind if it is tried elsewhere
---@field refusal? { replica: integer, words: string, status?: integer, evidence: fun(): Evidence[] }
local Route = {}
Route.__index = Route

---@param balancer Balancer
---@param client Client
---@param request table
---@param replica integer
---@param issued? IssuedState
---@return Route
function Route.new(balancer, client, request, replica, issued)
  return setmetatable({
    balancer = balancer,
    client = client,
    request = request,
    replica = replica,
    issued = issued,
    onward = {},
  }, Route)
end

---@param replicas integer[]
---@param kind StateKind
function Route:try_first(replicas, kind)
  if replicas[1] then
    table.insert(replicas, self.replica)
    self.replica, self.onward, self.kind = table.remove(replicas, 1), replicas, kind
  end
end

---@return string
function Route:url()
  return self.balancer.urls[self.replica]
end

---@param response? Message
---@param status integer
---@return string? words nil unless it is a refusal
function Route:refusal_in(response, status)
  local kind = assert(self.kind)
  if TRANSIENT[status] then
    return nil
  elseif response and response.kind == "error" then
    local code, message = values.get(response.error, "code"), values.get(response.error, "message")
    return ("error %s %s"):format(values.show(code), values.show(message))
  elseif status >= 400 then
    return "HTTP " .. status
  elseif response and kind.is_lost and kind.is_lost(response.body, self.request, self.issued) then
    return "the result " .. values.show(response.result, 120)
  end
end

---@return string
function Route:what()
  local issued, method = self.issued, self.request.method
  if self.client.session_id then
    return ("%s in the session that replica %d opened"):format(method, self.replica)
  elseif not issued then
    return method
  end
  local is_named = issued.kind.words ~= "requestState" or issued.response.body.requestState
  local state = is_named and ("%s %s"):format(issued.kind.words, values.show(issued.value, 60))
    or "input round"
  return ("%s with the %s from replica %d"):format(method, state, issued.replica)
end

---It has been served: at once, or after the `refusal`.
---@param ... any the evidence
function Route:conclude(...)
  local recorder, refusal, urls = self.balancer.recorder, self.refusal, self.balancer.urls
  local observed = refusal
    and ("replica %d (%s) answered %s with %s, and replica %d (%s) served it"):format(
      refusal.replica,
      urls[refusal.replica],
      self:what(),
      refusal.words,
      self.replica,
      urls[self.replica]
    )
  if refusal and refusal.status == 401 then
    self.client.missed = observed .. "; each replica has to take the same credentials"
    return
  elseif protocol.is_modern(self.client.revision) then
    local evidence = json.array(Check.evidence_of(refusal and { refusal, ... } or { ... }))
    for _, line in ipairs(refusal and {} or evidence) do
      line.raw = nil
    end
    recorder:record({
      event = "check",
      id = self.kind.id,
      revision = self.client.revision,
      ok = not refusal,
      expected = refusal and ("replica %d serves it too"):format(refusal.replica),
      observed = observed,
      evidence = evidence,
    })
  end
  self.client.not_carried_over = self.client.not_carried_over or observed
end

---@param message Message one of its exchange
function Route:observe(message)
  if message.from ~= "server" or message.kind ~= "result" or not message.request then
    return
  end
  local issued, refusal = self.issued, self.refusal
  local shows_nothing = values.get(self.kind, "shows_nothing")
  local is_elsewhere = self.onward[1] and not refusal and not (shows_nothing and shows_nothing(message.body))
  local is_control = refusal and refusal.replica ~= self.replica
  if (is_elsewhere or is_control) and not self:refusal_in(message, 200) then
    self:conclude(message.request, message, issued and issued.response)
    if issued and refusal then
      issued.is_local = true
    end
  end
  self.balancer:note(self, message)
end

---@class HeldAnswer
---@field events IoEvent[]
---@field status? integer
---@field reader? Reader of an event stream
---@field bytes string[]
---@field size integer

---@param held HeldAnswer
---@param event IoEvent
---@return boolean is_settled enough has come to tell what the answer is
---@return Message? first
local function hold(held, event)
  table.insert(held.events, event)
  held.size = held.size + #event.data
  if event.type == "end" then
    return true, held.status and not held.reader and Message.parse(table.concat(held.bytes, "", 2)) or nil
  end
  table.insert(held.bytes, event.data)
  if event.type == "head" then
    local fields = {}
    held.status = math.tointeger(framing.add_headers(fields, event.data):match("^%S* (%d%d%d)"))
    held.reader = (fields["content-type"] or ""):lower():find("^text/event%-stream") and framing.sse() or nil
    return false
  end
  for _, item in ipairs(held.reader and held.reader:feed(event.data) or {}) do
    if (item.data or ""):find("%S") then
      return true, Message.parse(item.data)
    end
  end
  return held.size > limits.get("limit_message_bytes")
end

---@param held HeldAnswer
---@param first? Message
---@param channel Channel
---@return boolean whether the request goes on to the next replica
function Route:moves_on(held, first, channel)
  local response = first and (first.kind == "result" or first.kind == "error") and first or nil
  local words, may_be_stale = self:refusal_in(response, held.status or 0), assert(self.kind).may_be_stale
  local is_stale = not words and response and may_be_stale and may_be_stale(response.body)
  if not (words or is_stale) then
    return false
  end
  local from, redactor = self.replica, self.balancer.recorder.redactor
  self.replica = table.remove(self.onward, 1)
  local text = ("replica %d answered with %s"):format(from, words or "a state that may be stale")
  local message = ("%s, so the request goes to replica %d"):format(text, self.replica)
  local note = self.balancer.recorder:record({
    event = "note",
    message = message,
    channel = channel.id,
    replica = self.replica,
  })
  local raw = redactor:scrub_head(held.bytes[1]) .. redactor:scrub(table.concat(held.bytes, "", 2))
  self.refusal = words
    and {
      replica = from,
      words = words,
      status = held.status,
      evidence = function()
        return { { seq = note.seq, text = "<- " .. text, from = "server", raw = raw:sub(1, LONGEST_QUOTED) } }
      end,
    }
  if is_stale then
    self:conclude(TrafficLog.cite(note))
  end
  return true
end

---Holds a replica's answer back until it is clear whether the request goes on.
---@param call Call
---@param on_io fun(event: IoEvent) gets the request, and the last answer
---@param send_again fun(on_io: fun(event: IoEvent))
---@param is_again? boolean
---@return fun(event: IoEvent)
function Route:watch(call, on_io, send_again, is_again)
  local held = self.onward[1] and { events = {}, bytes = {}, size = 0 } or nil
  return function(event)
    if event.type == "sent" then
      if not is_again then
        on_io(event)
      end
      return
    elseif not held then
      return on_io(event)
    end
    local is_settled, first = hold(held, event)
    if is_settled and self:moves_on(held, first, call.channel) then
      send_again(self:watch(call, on_io, send_again, true))
    elseif is_settled then
      local events, channel = held.events, call.channel
      held = nil
      for i, earlier in ipairs(events) do
        -- After a head, the link may have dropped the exchange to send it again.
        if i == 1 or not channel.server.ended then
          on_io(earlier)
        end
      end
    end
  end
end

return Route
