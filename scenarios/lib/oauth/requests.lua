-- What holds for every registration, authorization request and token request. The rules judge
-- each by itself. These checks need the issuer's records, or a secret, which a transcript does not keep.
local credentials = require("peers.oauth.credentials")
local jwt = require("peers.oauth.jwt")
local resource_urls = require("harness.lua.mcp.oauth.resource_urls")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

local SHORTEST_VERIFIER, LONGEST_VERIFIER = 43, 128

---@param t Context
---@param flow Flow
---@param visit Visit
local function audit_client_id(t, flow, visit)
  local id = visit.params.client_id
  local document = url.parse(id)
  -- With no driver to hand it its credentials, a client may have been set up with an ID of its own.
  if visit.client or document or not id or not t.served or flow:first("register") then
    t:check("auth:registration:obtains-client-id", visit)
      :value(visit.client or document, "a client ID that this issuer knows", "client_id", id)
  end

  if document or flow.credentials.client_metadata_url and not flow.credentials.client_id then
    t:check("auth:registration:checks-support", visit)
      :value(visit.client or not document, "no URL, since the issuer advertises no support", "client_id", id)
  end
end

---@param address any
---@return any address without its port, if it is on loopback
local function without_free_port(address)
  local parts = url.is_loopback(address) and url.parse(address)
  return parts and ("%s://%s%s%s"):format(parts.scheme, parts.host, parts.path, parts.query) or address
end

---@param t Context
---@param visit Visit
local function audit_return_address(t, visit)
  local address, registered = visit.params.redirect_uri, values.get(visit.client, "redirect_uris")

  if address and values.get(visit.client, "is_dynamic") then
    local match = values.filter(values.array(registered), function(other)
      return without_free_port(other) == without_free_port(address)
    end)[1]
    t:check("auth:redirect:registered", visit)
      :value(match, "one of " .. values.show(registered), "redirect_uri", address)
  end
end

---@param t Context
---@param flow Flow
---@param visit Visit
local function audit_resource(t, flow, visit)
  local named = visit.params.resource
  if not (resource_urls.is_absolute(named) and flow.resource.origin) then
    return
  end
  local endpoint = flow.resource.origin .. "/mcp"
  local is_server = resource_urls.covers(named, endpoint)
  local identifier = values.get(flow:first("resource-metadata"), "sent", "resource")
  -- Following metadata that describes another resource breaks auth:discovery:resource-must-match.
  if is_server or named ~= identifier then
    t:check("auth:resource:names-server", visit):value(is_server, "a URI for " .. endpoint, "resource", named)
  end
  local published = url.parse(identifier)
  if not is_server or not published then
    return
  end
  local path = assert(url.parse(named)).path
  if #published.path > 1 then
    t:check("auth:resource:most-specific", visit)
      :value(#path > 1, "the path " .. published.path, "resource", named)
  end
  if published.path:sub(-1) ~= "/" then
    t:check("auth:resource:no-trailing-slash", visit)
      :value(path:sub(-1) ~= "/", "no trailing slash", "resource", named)
  end
end

---@param t Context
---@param flow Flow
local function audit_authorizations(t, flow)
  local used = {}
  for _, visit in ipairs(flow:visits("authorize")) do
    local challenge = visit.params.code_challenge
    if challenge then
      t:check("auth:pkce:used", visit)
        :that(not used[challenge], "a new code_challenge", "that of an earlier request")
      used[challenge] = true
    end
    audit_client_id(t, flow, visit)
    audit_return_address(t, visit)
    audit_resource(t, flow, visit)
  end
end

---@param t Context
---@param visit Visit
---@param grant Grant
local function audit_verifier(t, visit, grant)
  local verifier = type(visit.params.code_verifier) == "string" and visit.params.code_verifier or ""
  local is_proper = #verifier >= SHORTEST_VERIFIER
    and #verifier <= LONGEST_VERIFIER
    and not verifier:find("[^%w._~-]")
  -- A digest that is not declared as one is for auth:pkce:s256, in the revisions that have that.
  local is_plain = grant.code_challenge_method ~= "S256" and verifier == grant.code_challenge
  local is_hashed = jwt.digest(verifier) == grant.code_challenge
    and (grant.code_challenge_method == "S256" or t.recorder.judge:has_evidence("auth:pkce:s256"))
  t:check("auth:pkce:used", visit)
    :that(
      is_proper,
      "a code_verifier of 43 to 128 unreserved characters",
      ("one of %d bytes"):format(#verifier)
    )
    :that(is_plain or is_hashed, "the verifier of the code challenge", "another")
end

---@param t Context
---@param issuer Issuer
---@param visit Visit
local function audit_authentication(t, issuer, visit)
  local client, presented = assert(visit.client), credentials.of(visit)
  local allowed = client.token_endpoint_auth_method and { client.token_endpoint_auth_method }
    or issuer.methods
  local is_allowed = #presented.methods == 1 and values.has(allowed, presented.methods[1])
  t:check("auth:token-endpoint:authenticates", visit)
    :that(
      is_allowed,
      "the method " .. table.concat(allowed, " or "),
      table.concat(presented.methods, " and ")
    )
    :equal(presented.client_id, client.client_id, "client_id")
    :that(presented.secret == client.client_secret, "the secret that it was given", "another, or none")
end

---@param t Context
---@param flow Flow
---@param issuer Issuer
local function audit_token_requests(t, flow, issuer)
  for _, visit in ipairs(flow:visits("token", issuer)) do
    local kind = visit.params.grant_type
    if visit.client then
      audit_authentication(t, issuer, visit)
    elseif issuer.codes[visit.params.code] then
      t:check("auth:token-endpoint:authenticates", visit)
        :equal(credentials.of(visit).client_id, issuer.codes[visit.params.code].client_id, "client_id")
    end
    if kind == "authorization_code" and values.get(visit.grant, "code_challenge") then
      audit_verifier(t, visit, assert(visit.grant))
    end
    audit_resource(t, flow, visit)
  end
end

---@param t Context
---@param flow Flow
return function(t, flow)
  audit_authorizations(t, flow)
  for _, issuer in ipairs(flow.issuers) do
    audit_token_requests(t, flow, issuer)
  end
end
