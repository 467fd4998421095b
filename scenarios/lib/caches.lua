-- Serving a client results that it may cache.
local driven = require("scenarios.lib.driven")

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

return caches
