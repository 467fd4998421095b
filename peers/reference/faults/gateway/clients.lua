-- Gateways that mix up their clients, or their headers.
local fault = require("peers.reference.faults.fault")
local gateway = require("peers.reference.gateway")
local mutations = require("peers.reference.mutations")
local routing_headers = require("harness.lua.mcp.routing_headers")
local values = require("harness.lua.core.values")

local wrap = mutations.wrap
local CALLS, HEADERS = "gateway/clients/calls/same-era", "gateway/headers/same-era"
local HTTP = { transport = "http" }
local MODERN = { transport = "http", revision = "2026-07-28" }

---@param bend_for fun(call: ServerCall): Bend?
---@return fun()
local function bending(bend_for)
  return function()
    wrap(gateway, "send", function(usual, link, call, params)
      return usual(link, call, params, bend_for(call))
    end)
  end
end

return {
  fault("gateway:clients:own-answers", "finds the client by the id of its request", CALLS, function()
    local waiting = {}
    wrap(gateway, "exchange", function(usual, link, call)
      table.insert(waiting, call)
      return usual(link, call)
    end)
    wrap(gateway, "answer", function(usual, call, sent)
      usual(values.filter(waiting, function(other)
        return other.id == call.id and other:is_open()
      end)[1] or call, sent)
    end)
  end, HTTP),
  fault(
    "gateway:clients:own-answers",
    "keeps the ids of all its clients on one process",
    CALLS,
    bending(function(call)
      return { id = call.id }
    end),
    { transport = "http", revision = "2026-07-28", upstream = "stdio", stalls = true }
  ),
  fault("gateway:clients:own-notifications", "finds the client by its progress token", CALLS, function()
    local latest = {}
    wrap(gateway, "outgoing", function(usual, link, call)
      latest[call.meta.progressToken or ""] = call
      return usual(link, call)
    end)
    wrap(gateway, "notify", function(usual, call, method, params)
      usual(params.progressToken and latest[call.meta.progressToken] or call, method, params)
    end)
  end, HTTP),
  fault(
    "gateway:clients:own-notifications",
    "tells each session of each update",
    "gateway/clients/updates",
    function()
      function gateway.key_of(call)
        return call.modern and "modern" or "legacy"
      end
      function gateway.wants()
        return true
      end
    end,
    { transport = "http", revision = "2025-11-25" }
  ),
  fault("gateway:cache:private-not-shared", "has one cache for all", "gateway/clients/cache", function()
    local cached = {}
    wrap(gateway, "exchange", function(usual, link, call)
      local key = call.method .. tostring(call.params.uri)
      local sent = cached[key] or usual(link, call)
      cached[key] = (values.get(sent, "result", "ttlMs") or 0) > 0 and sent or nil
      return sent
    end)
  end, HTTP),
  fault(
    "gateway:token:not-forwarded",
    "forwards Authorization",
    "gateway/token",
    bending(function(call)
      return { headers = { Authorization = call.headers.authorization } }
    end),
    HTTP
  ),
  fault("gateway:headers:mismatch-refused", "makes new routing headers from the body", HEADERS, function()
    wrap(routing_headers, "first_wrong", function() end)
  end, MODERN),
  fault(
    "gateway:headers:params-forwarded",
    "forwards no Mcp-Param header",
    HEADERS,
    bending(function()
      return { headers = { ["Mcp-Param-Region"] = false } }
    end),
    MODERN
  ),
  fault(
    "http:headers:mirror-body",
    "sends another name in Mcp-Name than in the body",
    HEADERS,
    bending(function(call)
      return { headers = { ["Mcp-Name"] = call.params.name and "upstream_" .. call.params.name } }
    end),
    { revision = "2026-07-28" }
  ),
}
