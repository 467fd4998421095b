-- Lets a client in a browser use the scripted servers, if its page is on loopback as they are.
local url = require("harness.lua.core.url")

local cors = {}

---Answers a preflight, and adds to any other response what lets the page read it.
---@param exchange Exchange
---@return boolean is_answered
function cors.screen(exchange)
  local request = exchange.channel.client
  local origin = request.headers.origin
  local is_allowed = origin ~= nil and url.is_loopback(origin)
  if is_allowed then
    exchange.cors = {
      ["Access-Control-Allow-Origin"] = origin,
      ["Access-Control-Expose-Headers"] = "Mcp-Session-Id, MCP-Protocol-Version, WWW-Authenticate, Retry-After",
      Vary = "Origin",
    }
  end
  if not (origin and request.verb == "OPTIONS" and request.headers["access-control-request-method"]) then
    return false
  end
  -- A tool's schema names headers of its own, so no fixed list would do.
  local asked = request.headers["access-control-request-headers"]
  exchange:respond(is_allowed and 204 or 403, is_allowed and {
    ["Access-Control-Allow-Methods"] = "GET, POST, DELETE",
    ["Access-Control-Allow-Headers"] = asked and not asked:find("%c") and asked or nil,
  } or nil)
  return true
end

return cors
