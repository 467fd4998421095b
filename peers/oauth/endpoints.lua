-- What each endpoint of the scripted issuer does by default.
local Visit = require("peers.oauth.visit")
local credentials = require("peers.oauth.credentials")
local json = require("native.json")
local jwt = require("peers.oauth.jwt")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

---@type table<string, fun(issuer: Issuer, visit: Visit)>
local handlers = {}

function handlers.metadata(issuer, visit)
  visit:answer(200, issuer:describe())
end

function handlers.jwks(issuer, visit)
  visit:answer(200, { keys = json.array({ issuer.key and jwt.public_key(issuer.key) }) })
end

function handlers.register(issuer, visit)
  local asked = visit.params.token_endpoint_auth_method
  local method = values.has(issuer.methods, asked) and asked or issuer.methods[1]
  local client = Visit.edited(
    values.merge(visit.params, {
      client_id = "client-" .. jwt.nonce():sub(1, 12),
      client_secret = method ~= "none" and "secret-" .. jwt.nonce() or nil,
      client_secret_expires_at = method ~= "none" and 0 or nil,
      token_endpoint_auth_method = method,
    }),
    issuer.registration
  )
  issuer.registered[client.client_id] = values.merge(client, { is_dynamic = true })
  visit:answer(201, client)
end

---A client's metadata document is taken on trust, and never fetched.
---@param issuer Issuer
---@param id any
---@return Registration?
local function client_named(issuer, id)
  local is_document = url.parse(id) and issuer:describe().client_id_metadata_document_supported
  return issuer.registered[id]
    or is_document and { client_id = id, token_endpoint_auth_method = "none" }
    or nil
end

---The user consents at once.
function handlers.authorize(issuer, visit)
  local params = visit.params
  visit.client = client_named(issuer, params.client_id)
  local back = params.redirect_uri or values.get(visit.client, "redirect_uris", 1)
  if not visit.client or type(back) ~= "string" or back:find("%c") then
    return visit:refuse("invalid_request", "The client or its redirect URI is unknown")
  end
  local state = type(params.state) == "string" and params.state or nil
  visit.sent =
    Visit.edited({ code = "code-" .. jwt.nonce(), state = state, iss = issuer.url }, issuer.redirect)
  if visit.sent.code then
    issuer.codes[visit.sent.code] = params
  end
  visit:respond(302, { Location = url.with_query(back, visit.sent) })
end

---@param visit Visit
---@return Grant
local function on_own_behalf(visit)
  return { client_id = assert(visit.client).client_id, scope = visit.params.scope }
end

---Each finds what a token request is entitled to, and whether that can be refreshed.
---@type table<string, fun(issuer: Issuer, visit: Visit): Grant?, boolean?>
local grants = {
  authorization_code = function(issuer, visit)
    return issuer.codes[visit.params.code], true
  end,
  refresh_token = function(issuer, visit)
    return issuer.refresh_tokens[visit.params.refresh_token], true
  end,
  client_credentials = function(_, visit)
    return on_own_behalf(visit)
  end,
  ["urn:ietf:params:oauth:grant-type:jwt-bearer"] = function(_, visit)
    return visit.params.assertion and on_own_behalf(visit)
  end,
}

function handlers.token(issuer, visit)
  local find = grants[visit.params.grant_type]
  local named = credentials.of(visit).client_id or values.get(issuer.codes[visit.params.code], "client_id")
  visit.client = client_named(issuer, named)
  if not visit.client then
    return visit:refuse("invalid_client", "No such client")
  elseif not find then
    return visit:refuse("unsupported_grant_type", "No such grant")
  end
  local grant, is_refreshable = find(issuer, visit)
  if not grant then
    return visit:refuse("invalid_grant", "That was not issued here")
  end
  visit.grant = grant
  visit:answer(200, issuer:issue(values.merge(grant, { resource = visit.params.resource }), is_refreshable))
end

---For resource servers that ask about a token rather than read it (RFC 7662).
function handlers.introspect(issuer, visit)
  local token = visit.params.token
  local parts = issuer.key and type(token) == "string" and jwt.decode(token) or nil
  local is_active = parts ~= nil
    and jwt.is_signed_by(parts, assert(jwt.public_key(issuer.key)))
    and parts.claims.iss == issuer.url
    and jwt.is_current(parts.claims)
  visit:answer(200, values.merge(is_active and assert(parts).claims or nil, { active = is_active }))
end

return { handlers = handlers, grants = grants }
