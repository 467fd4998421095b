-- Cancels calls of a slow tool that cannot be asked how it is doing. A further call, which begins later and
-- is not cancelled, tells by its end when the others would have ended.
local probes = require("scenarios.lib.probes")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local cancelling = {}

cancelling.IDS = { 900001, "slow", 0 }

-- On HTTP a cancellation must not overtake its request.
local HEAD_START_MS = 100
-- A result that comes this soon after a cancellation may have crossed it.
local CROSSING_MS = 30
-- A tool may look for a cancellation only between its steps.
local LATE_REPORTS = 1

---@class CancelledCall
---@field call Call
---@field sign? Message that shows that it went on

---On HTTP at 2026-07-28, closing a call's stream cancels it, and so nothing more can be seen of it.
---@param t Context
---@param client Client
---@return boolean
function cancelling.is_visible(t, client)
  return not (client.url and protocol.is_modern(t.revision)) and probes.has_own_state(t, client)
end

---@param client Client
---@param params table
---@param id? any
---@return Call
function cancelling.start(client, params, id)
  local meta = { progressToken = "slow-" .. client.recorder:new_id() }
  return client:send("tools/call", values.merge(params, { _meta = meta }), { id = id })
end

---@param t Context
---@param call Call the latest
function cancelling.await_start(t, call)
  call.client:wait(function()
    return call.notifications[1] or call:is_over()
  end, HEAD_START_MS)
  t:control(probes.follow_up(call.client))
end

---@param call Call
---@return boolean has_ended with a result. If not, it is cancelled: a slow tool is not held to the timeout
function cancelling.await_end(call)
  call.client:wait(function()
    return call:is_over()
  end, call.timeout_ms)
  call:abort()
  return call.ok == true
end

---@param call Call
---@param since integer
---@return Message? sign
local function sign_of_life(call, since)
  local token = call.sent.params._meta.progressToken
  local reports = values.filter(call.client.notifications, function(notification)
    return notification.seq > since and values.get(notification.params, "progressToken") == token
  end)
  return call.request.response or reports[LATE_REPORTS + 1]
end

---@param t Context
---@param client Client
---@param params table
---@param ids any[]
---@return CancelledCall[]? cancelled nil if it cannot be told whether they stopped
function cancelling.try(t, client, params, ids)
  local calls = {}
  t:control(probes.follow_up(client))
  -- A server that does one thing at a time is found out by the first, and is given no more to do.
  for i, id in ipairs(ids) do
    calls[i] = cancelling.start(client, params, id)
    if i == 1 or i == #ids then
      cancelling.await_start(t, calls[i])
    end
    if calls[1]:is_over() then
      return nil
    end
  end
  for _, call in ipairs(calls) do
    if call:is_over() then
      return nil
    end
    client:notify("notifications/cancelled", { requestId = call.id, reason = "no longer needed" })
  end
  t:control(probes.follow_up(client))
  t:pause(CROSSING_MS)
  local since = t:control(probes.follow_up(client)).response.seq
  for _, call in ipairs(calls) do
    if call.ok then
      return nil
    end
  end

  if not cancelling.await_end(cancelling.start(client, params)) then
    return nil
  end
  t:pause(t:scaled(HEAD_START_MS))
  t:control(probes.follow_up(client))
  local cancelled = {}
  for i, call in ipairs(calls) do
    cancelled[i] = { call = call, sign = sign_of_life(call, since) }
  end
  return cancelled
end

---@param t Context
---@param cancelled CancelledCall[]
function cancelling.judge(t, cancelled)
  for _, each in ipairs(cancelled) do
    local expected = ("nothing more for the cancelled id %s"):format(values.show(each.call.id))
    t:check("cancellation:work:stops", each.call, each.sign)
      :that(not each.sign, expected, each.sign and each.sign:summary())
    if not each.sign then
      t:check("cancellation:work:no-further-messages", each.call):that(true, expected)
    end
  end
end

return cancelling
