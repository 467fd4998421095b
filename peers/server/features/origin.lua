-- The strict server listens on loopback, and so refuses a request that names any other site.
local values = require("harness.lua.core.values")

local LOOPBACK = { "127.0.0.1", "localhost", "[::1]" }

local feature = {}

---@param authority string a host, with or without a port
---@return boolean
function feature.is_own(authority)
  return values.has(LOOPBACK, (authority:lower():gsub(":%d+$", "", 1)))
end

---@param call ServerCall
---@return boolean
function feature.has_foreign_origin(call)
  local origin = call.headers.origin
  return origin ~= nil and not feature.is_own(origin:match("^https?://(.*)") or "")
end

---@param call ServerCall
---@return boolean
function feature.has_foreign_host(call)
  return not feature.is_own(call.headers.host or "localhost")
end

---@param call ServerCall
function feature.screen(call)
  if
    call.server.strict
    and call.http
    and (feature.has_foreign_origin(call) or feature.has_foreign_host(call))
  then
    call.http:respond(403)
  end
end

return feature
