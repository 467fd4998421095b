-- How a client says who it is at a token endpoint.
local host = require("native.host")
local jwt = require("peers.oauth.jwt")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

---@class Presented
---@field methods string[] more than one is a mistake
---@field client_id any
---@field secret any
---@field assertion? Jwt

local credentials = {}

-- Beyond any choice, and far short of a time in milliseconds.
local LONGEST_LIFE_S = 10 * 365 * 86400

credentials.ASSERTION_TYPE = "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"

---@param visit Visit
---@return Presented
function credentials.of(visit)
  local params, header = visit.params, visit.headers.authorization or ""
  local presented = { methods = {}, client_id = params.client_id, secret = params.client_secret }
  if header:sub(1, 6):lower() == "basic " then
    local id, secret = (host.unbase64(header:sub(7)) or ""):match("^([^:]*):?(.*)")
    presented.client_id, presented.secret = url.unescape(id), url.unescape(secret)
    table.insert(presented.methods, "client_secret_basic")
  end
  if params.client_secret then
    table.insert(presented.methods, "client_secret_post")
  end
  if type(params.client_assertion) == "string" then
    presented.assertion = jwt.decode(params.client_assertion)
    presented.client_id = presented.client_id or values.get(presented.assertion, "claims", "sub")
    table.insert(presented.methods, "private_key_jwt")
  end
  presented.methods[1] = presented.methods[1] or "none"
  return presented
end

---What RFC 7523 would refuse a client's assertion for.
---@param visit Visit
---@param issuer Issuer
---@param client Registration
---@return string? flaw
function credentials.flaw_in_assertion(visit, issuer, client)
  local assertion = credentials.of(visit).assertion
  if not assertion or visit.params.client_assertion_type ~= credentials.ASSERTION_TYPE then
    return "no JWT in client_assertion, with its client_assertion_type"
  end
  local claims, audiences = assertion.claims, jwt.audiences(assertion.claims)
  -- With no path, a slash makes no other URL (RFC 3986, section 6.2.3), and URL types add one.
  local is_for_issuer = values.has(audiences, issuer.url)
    or issuer.path == "" and values.has(audiences, issuer.url .. "/")
  if not jwt.is_signed_by(assertion, assert(client.public_key)) then
    return "a signature that the client's key did not make"
  elseif claims.iss ~= client.client_id or claims.sub ~= client.client_id then
    return ("iss %s and sub %s"):format(values.show(claims.iss), values.show(claims.sub))
  elseif not (is_for_issuer or values.has(audiences, issuer:address_of("token"))) then
    return "aud " .. values.show(claims.aud)
  end
  local is_timely = jwt.is_current(claims) and claims.exp < os.time() + LONGEST_LIFE_S
  return not is_timely and "exp " .. values.show(claims.exp) or nil
end

return credentials
