-- Where a redirect sends a client of the proxy.
local url = require("harness.lua.core.url")

local KEEPS_REQUEST = { [301] = false, [302] = false, [303] = false, [307] = true, [308] = true }

local redirect = {}

---@param channel Channel whose response's head has come
---@return boolean
function redirect.is_one(channel)
  return KEEPS_REQUEST[channel.server.status] ~= nil
end

---@param channel Channel whose response's head has come
---@param origin string the server's
---@return Url? destination nil unless the client is to repeat its request at that origin
function redirect.within(channel, origin)
  local location = KEEPS_REQUEST[channel.server.status] and channel.server.headers.location
  local destination = location and url.split(location, origin .. channel.client.target)
  return destination and destination.origin == origin and destination or nil
end

return redirect
