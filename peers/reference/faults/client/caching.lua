-- Clients that cache results in the wrong way.
local Application = require("peers.reference.application")
local caching = require("peers.reference.layers.caching")
local coroutines = require("harness.lua.core.coroutines")
local edits = require("peers.reference.faults.edits")
local fault = require("peers.reference.faults.fault")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local STALE = "caching:ttl:stale-is-refetched"

local function keeping(change)
  return edits.wrapping(caching, "lifetime", function(original, result, params)
    return change(original(result, params), result, params)
  end)
end

local function keyed_by(key_of)
  return edits.wrapping(caching, "key_of", function(original, command)
    return key_of(original(command), command)
  end)
end

---@param part string of the keys that a change leaves in the cache
local function forgetting_but(part)
  return edits.wrapping(caching, "forget", function(_, application)
    local cache = caching.cache_of(application)
    for key in pairs(cache) do
      cache[key] = key:find(part, 1, true) and cache[key] or nil
    end
  end)
end

local function polling(next_delay)
  return edits.wrapping(Application, "request", function(original, application, command)
    local report = original(application, command)
    coroutines.spawn(function()
      local delay = report.result and report.result.ttlMs
      for _ = 1, delay and 20 or 0 do
        coroutines.pause(delay)
        application.client:request(command.method)
        delay = next_delay(delay)
      end
    end)
    return report
  end)
end

return {
  fault(
    "caching:key:method-and-params",
    "caches without regard to case",
    "client/caching/keys",
    keyed_by(string.lower)
  ),
  fault(
    "caching:key:method-and-params",
    "caches templates under the resources",
    "client/caching/keys",
    keyed_by(function(key)
      return (key:gsub("/templates", ""))
    end)
  ),
  fault(
    "caching:key:method-and-params",
    "caches a page without its cursor",
    "client/caching/keys",
    keyed_by(function(key, command)
      return command.method == "prompts/list" and command.method or key
    end)
  ),
  fault(
    "caching:key:method-and-params",
    "caches every page of the tools as the first",
    "client/caching/fresh-pages",
    keyed_by(function(key, command)
      return command.method == "tools/list" and command.method or key
    end)
  ),
  fault(
    "caching:key:retries-not-cached",
    "caches the result of a retry that had only state",
    "client/caching/retry",
    keeping(function(_, result, params)
      return params.inputResponses and 0 or result.ttlMs
    end)
  ),
  fault(
    "caching:scope:private-not-shared",
    "has one cache for all its users",
    "client/caching/private",
    function()
      local shared = {}
      require("peers.reference.mutations").wrap(caching, "cache_of", function()
        return shared
      end)
    end,
    { transport = "http" }
  ),
  fault(
    "caching:scope:private-not-shared",
    "keeps what it has read when it authorizes again",
    "client/auth/private-cache",
    forgetting_but("resources/read"),
    { transport = "http" }
  ),
  fault(
    "caching:scope:private-not-shared",
    "shares the prompts that it lists twice, and nothing else",
    "client/caching/private",
    function()
      local shared
      edits.wrapping(Application, "request", function(original, application, command)
        if command.method ~= "prompts/list" then
          return original(application, command)
        end
        shared = shared or application.client:request(command.method) and original(application, command)
        return values.merge(shared)
      end)()
    end,
    { transport = "http" }
  ),
  fault(
    STALE,
    "takes a ttlMs of zero for no limit",
    "client/caching/stale/zero",
    keeping(function(ms)
      return ms == 0 and math.huge or ms
    end)
  ),
  fault(
    STALE,
    "takes ttlMs for seconds",
    "client/caching/stale/expired",
    keeping(function(ms)
      return ms * 1000
    end)
  ),
  fault(STALE, "drops the sign of ttlMs", "client/caching/stale/negative", keeping(math.abs)),
  fault(
    STALE,
    "keeps for a minute what has no ttlMs",
    "client/caching/stale/older-server",
    keeping(function(ms, result)
      return result.ttlMs and ms or 60000
    end)
  ),
  fault(
    "caching:ttl:no-polling",
    "polls, less and less often",
    "client/caching/idle",
    polling(function(delay)
      return delay * 2
    end)
  ),
  fault(
    "caching:ttl:polling-backs-off",
    "polls at each expiry",
    "client/caching/idle",
    polling(function(delay)
      return delay
    end)
  ),
  fault(
    "caching:notification:invalidates",
    "keeps its cache through a change",
    "client/caching/changed",
    edits.wrapping(caching, "forget", function() end)
  ),
  fault(
    "caching:notification:invalidates",
    "keeps later pages through a change",
    "client/caching/changed",
    forgetting_but("cursor")
  ),
  fault(
    "caching:notification:invalidates",
    "keeps a read through an update",
    "client/caching/changed",
    forgetting_but("resources/read")
  ),
  fault(
    "caching:pages:stale-is-refetched",
    "keeps all pages as long as the first",
    "client/caching/pages",
    function()
      local first
      keeping(function(ms, _, params)
        first = params.cursor and first or ms
        return first
      end)()
    end
  ),
  fault(
    "caching:pages:restart-on-refusal",
    "keeps the first page when its cursor is refused",
    "client/caching/pages",
    edits.wrapping(caching, "forget", function() end)
  ),
  {
    name = "never caches",
    scenario = "client/caching",
    transport = "http",
    apply = edits.bypassing(caching),
  },
  fault(
    "caching:key:method-and-params",
    "cuts its keys short",
    "client/caching/keys",
    keyed_by(function(key)
      return key:sub(1, 128)
    end)
  ),
  fault(
    "caching:notification:invalidates",
    "heeds only the first change of each kind",
    "client/caching/changed",
    edits.wrapping(caching, "receive", function(original, application, proceed, message)
      local kind = "heard " .. tostring(message.method)
      if application.state[kind] then
        return proceed(message)
      end
      application.state[kind] = true
      original(application, proceed, message)
    end)
  ),
  fault(
    nil,
    "falls back on a stale result when a request fails",
    { "client/circumstances/every-request/errors", "client/explore", "client/caching" },
    edits.wrapping(caching, "request", function(original, application, proceed, command)
      local kept = caching.cache_of(application)[caching.key_of(command)]
      local report = original(application, proceed, command)
      return kept and values.get(report.error, "code") == protocol.INTERNAL_ERROR and kept.report or report
    end),
    { revision = protocol.MODERN }
  ),
}
