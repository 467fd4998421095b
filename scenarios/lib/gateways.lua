-- What the scenarios for gateways share: the two ends, and checking what went from the one to the other.
local User = require("scenarios.lib.gateways.user")
local protocol = require("harness.lua.mcp.protocol")
local upstream = require("scenarios.lib.gateways.upstream")
local values = require("harness.lua.core.values")

local get = values.get
local REPEAT_MS = 250

local gateways = values.merge(upstream, { user = User.new })

---The cases of a scenario that is played with an upstream of each era that the gateway joins to the run's.
gateways.ERAS = {
  ["same-era"] = { needs = { "same-era" } },
  ["across-eras"] = { needs = { "across-eras" }, is_across = true },
}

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

---Where two clients send the same, evidence has to say whose a message is.
---@param name string
---@param item? any a call or a message in front of the gateway
---@return any citable
function gateways.of(name, item)
  local function evidence()
    local lines = item:evidence()
    for _, line in ipairs(lines) do
      line.text = ("%s, %s %s"):format(line.text, line.from == "client" and "from" or "to", name)
    end
    return lines
  end
  return item and { evidence = evidence }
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
