-- Gateways that lose or hold back what happens in the course of a request.
local coroutines = require("harness.lua.core.coroutines")
local fault = require("peers.reference.faults.fault")
local gateway = require("peers.reference.gateway")
local json = require("native.json")
local mutations = require("peers.reference.mutations")
local values = require("harness.lua.core.values")

local wrap = mutations.wrap
local PROGRESS, SUBSCRIPTIONS = "gateway/progress/same-era", "gateway/subscriptions/same-era"
local STALLS = { stalls = true }

---@param dropped string
---@return fun()
local function dropping(dropped)
  return function()
    wrap(gateway, "notify", function(usual, call, method, params)
      return method ~= dropped and usual(call, method, params)
    end)
  end
end

---@param is_lost fun(call: ServerCall, sent?: Call): any
---@return fun()
local function leaving_unanswered(is_lost)
  return function()
    wrap(gateway, "answer", function(usual, call, sent)
      return not is_lost(call, sent) and usual(call, sent)
    end)
  end
end

return {
  fault("gateway:progress:relayed", "leaves its own token in progress", PROGRESS, function()
    function gateway.notify(call, method, params)
      call:notify(method, params)
    end
  end),
  fault("gateway:progress:relayed", "drops progress", PROGRESS, dropping("notifications/progress"), STALLS),
  fault("gateway:stream:not-buffered", "holds notifications until the response", PROGRESS, function()
    local held, notify = {}, gateway.notify
    function gateway.notify(...)
      table.insert(held, { ... })
    end
    wrap(gateway, "answer", function(usual, ...)
      while held[1] do
        notify(table.unpack(table.remove(held, 1)))
      end
      usual(...)
    end)
  end, { stalls = true, transport = "http" }),
  fault(
    "gateway:stream:end-relayed",
    "keeps a subscription open that the upstream has ended",
    SUBSCRIPTIONS,
    leaving_unanswered(function(call)
      return call.method == "subscriptions/listen"
    end),
    { stalls = true, revision = "2026-07-28" }
  ),
  fault(
    "gateway:cancellation:relayed",
    "forgets a cancelled request",
    "gateway/cancellation/same-era",
    function()
      function gateway.cancel() end
    end,
    { stalls = true, upstream = "stdio" }
  ),
  fault("gateway:cancellation:relayed", "cancels all that is under way", "gateway/cancellation", function()
    wrap(gateway, "cancel", function(usual, link, sent)
      for other in pairs(values.merge(link.pending)) do
        usual(link, other)
      end
      usual(link, sent)
    end)
  end),
  fault(
    "gateway:subscription:relayed",
    "drops resource updates",
    SUBSCRIPTIONS,
    dropping("notifications/resources/updated"),
    STALLS
  ),
  fault("gateway:listing:refreshed", "keeps its first listing for good", SUBSCRIPTIONS, function()
    local listed
    wrap(gateway, "incoming", function(usual, call, result)
      listed = listed or result.tools
      return usual(call, values.merge(result, { tools = result.tools and listed }))
    end)
  end),
  fault(
    "gateway:failure:reported",
    "waits on for an upstream that has died",
    "gateway/upstream/dies",
    leaving_unanswered(function(_, sent)
      return sent and not sent.response
    end),
    { stalls = true, upstream = "stdio" }
  ),
  fault(
    "gateway:failure:reported",
    "makes an empty result of a lost one",
    "gateway/upstream/dies",
    function()
      wrap(gateway, "answer", function(usual, call, sent)
        usual(call, sent and not sent.response and { ok = true, result = { content = json.array() } } or sent)
      end)
    end
  ),
  fault("gateway:hang:reported", "has no timeout", "gateway/upstream/hangs", function()
    function gateway.await(_, sent)
      return coroutines.wait(function()
        return sent:is_over()
      end)
    end
  end, { stalls = true, settings = { gateway_timeout_ms = 100 } }),
}
