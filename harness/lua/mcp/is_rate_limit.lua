-- Tells an error by which a server asks its client to slow down. MCP has no code for that, so it goes by words.
local json = require("native.json")
local values = require("harness.lua.core.values")

local WORDS = { "rate.?limit", "too.many[%l_ ]*requests", "throttl", "overloaded", "retry.?after" }

---@param error any the member of a response
---@return boolean
return function(error)
  local text = values.is_object(error) and json.encode(error):lower() or ""
  return values.filter(WORDS, function(word)
    return text:find(word)
  end)[1] ~= nil
end
