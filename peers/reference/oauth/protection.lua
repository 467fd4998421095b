-- The reference server's protected mode: it takes only the signed tokens of one issuer.
local Resource = require("peers.oauth.resource")
local Visit = require("peers.oauth.visit")
local builders = require("peers.server.builders")
local fetch = require("peers.oauth.fetch")
local jwt = require("peers.oauth.jwt")
local resource_urls = require("harness.lua.mcp.oauth.resource_urls")
local scopes = require("peers.oauth.scopes")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

local TIMEOUT_MS = 60000
local SCOPE = "mcp"
local TOOL_SCOPES = { test_scoped_tool = "test:files:read test:audit" }

---@class Protection: Resource
---@field endpoint string
---@field keys? table[]
local Protection = setmetatable({}, Resource)
Protection.__index = Protection

---@param address string
---@param headers? Headers
---@return Fetched
function Protection:fetch(address, headers)
  return fetch(self.server.recorder, address, { timeout_ms = TIMEOUT_MS, headers = headers })
end

---@return table
function Protection:issuer_metadata()
  return values.object(self:fetch(resource_urls.of_issuer_metadata(self.issuer.url)[1]).value)
end

---@param parts Jwt
---@return boolean
function Protection:is_authentic(parts)
  self.keys = self.keys or self:fetch(self:issuer_metadata().jwks_uri).value.keys
  return jwt.is_signed_by(parts, self.keys[1])
end

---@param claims table
---@return boolean
function Protection:is_from_issuer(claims)
  return claims.iss == self.issuer.url
end

---@param audience any
---@return boolean
function Protection:is_named_by(audience)
  local parts = url.parse(audience)
  return parts ~= nil and parts.origin .. parts.path == self.endpoint
end

---@param token string
---@return Grant?
function Protection:verify(token)
  local parts = jwt.decode(token)
  if not (parts and self:is_authentic(parts)) then
    return nil
  end
  local claims = parts.claims
  local is_ours = values.filter(jwt.audiences(claims), function(audience)
    return self:is_named_by(audience)
  end)[1]
  return is_ours and self:is_from_issuer(claims) and jwt.is_current(claims) and claims or nil
end

---A scope implies those that begin with it and a colon.
---@param grant Grant
---@param needed string[]
---@return boolean
function Protection:suffices(grant, needed)
  for _, held in ipairs(scopes.split(grant.scope)) do
    needed = values.filter(needed, function(scope)
      return (scope .. ":"):sub(1, #held + 1) ~= held .. ":"
    end)
  end
  return not needed[1]
end

---2025-03-26 looks for the authorization server's metadata at the server itself.
---@param call ServerCall
---@return boolean? admitted
function Protection:screen(call)
  local exchange = assert(call.http)
  if exchange.channel.client.target ~= "/.well-known/oauth-authorization-server" then
    return Resource.screen(self, call)
  end
  Visit.new(exchange):answer(200, self:issuer_metadata())
end

---@param call ServerCall
---@return string
local function needs(call)
  local more = call.method == "tools/call" and TOOL_SCOPES[call.params.name]
  return more and SCOPE .. " " .. more or SCOPE
end

---@param call ServerCall
function Protection:call_upstream(call)
  local address = values.get(call.params, "arguments", "url")
  local said = url.is_loopback(address) and self:fetch(address):describe() or "Only loopback is fetched"
  call:result(builders.tool_result(said))
end

---@param server Server one that listens
---@param issuer string
function Protection.apply(server, issuer)
  local options =
    { issuer = { url = issuer }, scope = SCOPE, needs = needs, metadata = { scopes_supported = { SCOPE } } }
  local self = setmetatable(Resource.protect(server, options), Protection) --[[@as Protection]]
  self.endpoint, self.is_forgetful = assert(server.url), true
  -- The revision of HTTP+SSE has no authorization.
  server.sse = false
  server.tools.test_scoped_tool = builders.tool(builders.always(builders.tool_result("Allowed")))
  server.tools.test_upstream_request = builders.tool(function(call)
    self:call_upstream(call)
  end, { inputSchema = { type = "object", properties = { url = { type = "string" } } } })
end

return Protection
