-- Tells an error by which a server asks its client to slow down. MCP has no code for that, so it goes by words.
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local WORDS = { "rate.?limit", "too.many[%l_ ]*requests", "throttl", "overloaded", "retry.?after" }
local OF_THE_REQUEST = { protocol.PARSE_ERROR, protocol.METHOD_NOT_FOUND, protocol.INVALID_PARAMS }

---An error may repeat the name of a prompt or a resource, so a word that the request has too does not count.
---@param error any the member of a response
---@param params any of its request
---@return boolean
return function(error, params)
  if not values.is_object(error) or values.has(OF_THE_REQUEST, error.code) then
    return false
  end
  local said = json.encode(error):lower()
  return values.filter(WORDS, function(word)
    return said:find(word) and not json.encode(params or {}):lower():find(word)
  end)[1] ~= nil
end
