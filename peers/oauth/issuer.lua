-- The scripted authorization server: well-behaved, except where a scenario says otherwise. Like the
-- scripted MCP server it serves a sloppy client, so that each mistake is reported once, by its own check.
local Visit = require("peers.oauth.visit")
local coroutines = require("harness.lua.core.coroutines")
local endpoints = require("peers.oauth.endpoints")
local http = require("peers.server.http")
local json = require("native.json")
local jwt = require("peers.oauth.jwt")
local resource_urls = require("harness.lua.mcp.oauth.resource_urls")
local values = require("harness.lua.core.values")

local LIFETIME_S = 3600

---@class Registration
---@field client_id string
---@field client_secret? string
---@field public_key? table a JSON Web Key, for a client that signs its assertions
---@field token_endpoint_auth_method? string absent if it may use any that is advertised
---@field redirect_uris? any
---@field grant_types? any
---@field is_dynamic? boolean

---What a code or a token stands for.
---@class Grant
---@field client_id string
---@field scope? string
---@field resource? string
---@field redirect_uri? string
---@field code_challenge? string
---@field code_challenge_method? string
---@field is_revoked? boolean

---@class IssuerOptions
---@field path? string of its identifier, such as "/tenant"
---@field metadata_at? integer|false which of the well-known places has its metadata; by default the first
---@field prefix? string what the paths of its endpoints begin with
---@field methods? string[] of client authentication
---@field clients? Registration[] those that are registered beforehand
---@field key? string in PEM; with one, its access tokens are JWTs
---@field metadata? Edit
---@field registration? Edit of the response
---@field redirect? Edit of the parameters of the authorization response
---@field tokens? Edit of the token response

---@class Issuer: IssuerOptions, Receiver
---@field origin string
---@field url string its identifier
---@field path string
---@field methods string[]
---@field visits Visit[]
---@field tenant? Issuer another, which is served at a path of this one's origin
---@field is_forgetful? boolean no script will ask who visited
---@field registered table<string, Registration>
---@field codes table<string, Grant>
---@field access_tokens table<string, Grant>
---@field refresh_tokens table<string, Grant>
---@field handlers table<string, fun(visit: Visit, default: fun())>
local Issuer = {}
Issuer.__index = Issuer

---It has no address until it listens, or a resource hosts it.
---@param recorder Recorder
---@param options? IssuerOptions
---@return Issuer
function Issuer.new(recorder, options)
  local defaults =
    { path = "", prefix = "/oauth", methods = { "none", "client_secret_basic", "client_secret_post" } }
  local self = values.merge(defaults, options, {
    recorder = recorder,
    id = recorder:new_id(),
    is_aside = true,
    visits = {},
    registered = {},
    codes = {},
    access_tokens = {},
    refresh_tokens = {},
    handlers = {},
  })
  for _, client in ipairs(self.clients or {}) do
    self.registered[client.client_id] = client
  end
  return setmetatable(self, Issuer)
end

---@param origin string
function Issuer:place(origin)
  self.origin, self.url = origin, origin .. self.path
end

---@param port? integer
---@return Issuer self
function Issuer:listen(port)
  self:place(("http://127.0.0.1:%d"):format(http.listen(self, port or 0)))
  return self
end

---Replaces what an endpoint does.
---@param endpoint "metadata"|"register"|"authorize"|"token"
---@param handler fun(visit: Visit, default: fun())
---@return Issuer self
function Issuer:on(endpoint, handler)
  self.handlers[endpoint] = handler
  return self
end

---@param endpoint string
---@return string
function Issuer:address_of(endpoint)
  return ("%s%s/%s"):format(self.origin, endpoint == "jwks" and "" or self.prefix, endpoint)
end

---@return table
function Issuer:describe()
  return Visit.edited({
    issuer = self.url,
    authorization_endpoint = self:address_of("authorize"),
    token_endpoint = self:address_of("token"),
    registration_endpoint = self:address_of("register"),
    introspection_endpoint = self.key and self:address_of("introspect"),
    jwks_uri = self:address_of("jwks"),
    response_types_supported = { "code" },
    grant_types_supported = values.keys(endpoints.grants),
    code_challenge_methods_supported = { "S256" },
    token_endpoint_auth_methods_supported = json.array(self.methods),
    token_endpoint_auth_signing_alg_values_supported = { "ES256", "RS256" },
    authorization_response_iss_parameter_supported = true,
    subject_types_supported = { "public" },
    id_token_signing_alg_values_supported = { "RS256" },
  }, self.metadata)
end

---A signed access token, in the form of RFC 9068.
---@param signer { url: string, key?: string }
---@param claims Edit
---@param header? table
---@return string
function Issuer.sign(signer, claims, header)
  local now = os.time()
  local usual = {
    iss = signer.url,
    sub = "mcpspar-user",
    client_id = "mcpspar",
    jti = jwt.nonce(),
    iat = now,
    exp = now + LIFETIME_S,
  }
  return jwt.sign(assert(signer.key), Visit.edited(usual, claims), values.merge({ typ = "at+jwt" }, header))
end

---@param grant Grant
---@param is_refreshable? boolean
---@return table response
function Issuer:issue(grant, is_refreshable)
  local claims = { aud = grant.resource, scope = grant.scope, client_id = grant.client_id }
  local response = Visit.edited({
    token_type = "Bearer",
    access_token = self.key and self:sign(claims) or "access-" .. jwt.nonce(),
    refresh_token = is_refreshable and "refresh-" .. jwt.nonce() or nil,
    expires_in = LIFETIME_S,
    scope = grant.scope,
  }, self.tokens)
  for kind, issued in pairs({ access_token = self.access_tokens, refresh_token = self.refresh_tokens }) do
    if response[kind] then
      issued[response[kind]] = values.merge(grant, { scope = response.scope })
    end
  end
  return response
end

---Ends the life of every access token so far.
function Issuer:revoke()
  for _, grant in pairs(self.access_tokens) do
    grant.is_revoked = true
  end
end

---@param visit Visit
---@return string? endpoint
function Issuer:endpoint_of(visit)
  local address = self.origin .. visit.path
  if
    self.metadata_at ~= false
    and address == resource_urls.of_issuer_metadata(self.url)[self.metadata_at or 1]
  then
    return "metadata"
  end
  for name in pairs(endpoints.handlers) do
    if name ~= "metadata" and address == self:address_of(name) then
      return name
    end
  end
end

---@param visit Visit
function Issuer:serve(visit)
  if self.tenant and visit.path:find(self.tenant.path, 1, true) then
    return self.tenant:serve(visit)
  end
  -- A browser's preflight is no step of a flow.
  visit.endpoint = visit.verb ~= "OPTIONS" and self:endpoint_of(visit) or nil
  if not self.is_forgetful then
    table.insert(self.visits, visit)
  end
  local function default()
    endpoints.handlers[visit.endpoint](self, visit)
  end
  if not visit.endpoint then
    visit:respond(404)
  elseif self.handlers[visit.endpoint] then
    self.handlers[visit.endpoint](visit, default)
  else
    default()
  end
end

---@param exchange Exchange
function Issuer:receive(exchange)
  local visit = Visit.new(exchange)
  coroutines.spawn(function()
    self:serve(visit)
  end)
end

return Issuer
