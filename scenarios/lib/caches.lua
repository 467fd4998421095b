-- Serving a client results that it may cache.
local driven = require("scenarios.lib.driven")
local listings = require("harness.lua.mcp.listings")
local values = require("harness.lua.core.values")

local caches = {}

caches.LONG_MS = 600000
caches.READ = { uri = "test://static-text" }

---@param t Context
function caches.demand_driver(t)
  driven(t, "tell a request that was answered from a cache from one that was never made")
end

---Makes a request, and checks that it is not answered from a cache.
---@param check Check
---@param server Server
---@param connection Command
---@param method string
---@param params? table
---@return Command
function caches.check_fetched(check, server, connection, method, params)
  local before = #server:received(method)
  local outcome = connection:request(method, params)
  local is_fetched = #server:received(method) > before
  check
    :cite(outcome)
    :that(is_fetched, method .. " reaches the server", "no request, and " .. outcome:describe())
  return outcome
end

---A client may fall back on a stale result when fetching it again fails.
---@param call ServerCall one that was answered with an error
---@return boolean whether the client has been given a result that it could fall back on
function caches.has_fallback(call)
  local is_cacheable = call.modern and (listings.BY_METHOD[call.method] or call.method == "resources/read")
  return is_cacheable
      and call.server:received(function(earlier)
        return earlier.method == call.method
          and earlier.params.uri == call.params.uri
          and values.get(earlier.message, "response", "result")
      end)[1] ~= nil
    or false
end

return caches
