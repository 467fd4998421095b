-- Gateways that are unlike the reference one, and legal.
local Client = require("peers.client")
local fault = require("peers.reference.faults.fault")
local gateway = require("peers.reference.gateway")
local inputs = require("harness.lua.mcp.inputs")
local listings = require("harness.lua.mcp.listings")
local mutations = require("peers.reference.mutations")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local wrap = mutations.wrap
local PREFIX = "up-"
local SAME_ERA =
  { "gateway/*/same-era", "gateway/clients/updates", "gateway/token", "gateway/upstream/[df]*" }

local function rename_tools_and_prompts()
  local function bare(name)
    return type(name) == "string" and name:sub(#PREFIX + 1) or name
  end
  wrap(gateway, "incoming", function(usual, call, result)
    result = usual(call, result)
    for _, member in ipairs({ "tools", "prompts" }) do
      result[member] = result[member] and values.filter(result[member], tostring)
      for i, entry in ipairs(result[member] or {}) do
        result[member][i] = values.merge(entry, { name = PREFIX .. entry.name })
      end
    end
    return result
  end)
  wrap(gateway, "outgoing", function(usual, ...)
    local params = usual(...)
    params.name = bare(params.name)
    params.ref = params.ref and values.merge(params.ref, { name = bare(params.ref.name) })
    return params
  end)
  wrap(gateway, "definition_of", function(usual, link, name)
    return usual(link, bare(name))
  end)
end

local function cache_listings()
  local cached = {}
  wrap(gateway, "exchange", function(usual, link, call)
    local key = listings.BY_METHOD[call.method] and call.method .. tostring(call.params.cursor)
    local sent = key and cached[key] or usual(link, call)
    cached[key or ""] = sent
    return sent
  end)
  wrap(gateway, "relay", function(usual, link, message)
    cached = message.method:find("list_changed$") and {} or cached
    usual(link, message)
  end)
end

local function share_one_connection()
  function gateway.key_of(call)
    return call.modern and "modern" or "legacy"
  end
  wrap(gateway, "capabilities_for", function(usual, call)
    return (call.modern or not call.http) and usual(call) or inputs.capabilities(protocol.LEGACY)
  end)
end

---@param era string
---@return fun()
local function speaking_only(era)
  return function()
    gateway.ERA = era
    wrap(Client, "new", function(usual, recorder, options)
      return usual(
        recorder,
        values.merge(options, { revision = era == "modern" and protocol.MODERN or protocol.LEGACY })
      )
    end)
  end
end

return {
  fault(nil, "renames tools and prompts", SAME_ERA, rename_tools_and_prompts, { transport = "http" }),
  fault(
    nil,
    "answers listings from its cache",
    { "gateway/[ls]*/same-era", "gateway/clients/cache" },
    cache_listings,
    { transport = "http" }
  ),
  fault(
    nil,
    "has one process upstream for all its clients",
    SAME_ERA,
    share_one_connection,
    { transport = "http", upstream = "stdio" }
  ),
  fault(
    nil,
    "is modern only",
    { "gateway/[a-t]*", "server" },
    speaking_only("modern"),
    { revision = "2026-07-28" }
  ),
  fault(
    nil,
    "is legacy only",
    { "gateway/[a-t]*", "server" },
    speaking_only("legacy"),
    { revision = "2025-11-25", upstream = "stdio" }
  ),
}
