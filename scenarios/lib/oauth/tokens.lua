-- What holds for the scopes and the tokens of every flow.
local resource_urls = require("harness.lua.mcp.oauth.resource_urls")
local scopes = require("peers.oauth.scopes")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

---@param flow Flow
---@param kind "access_tokens"|"refresh_tokens"
---@return table<string, Grant> issued by any of its issuers
local function issued(flow, kind)
  local all = {}
  for _, issuer in ipairs(flow.issuers) do
    all = values.merge(all, issuer[kind])
  end
  return all
end

---@param text string
---@param tokens table<string, Grant>
---@return boolean
local function holds_any(text, tokens)
  for token in pairs(tokens) do
    if text:find(token, 1, true) then
      return true
    end
  end
  return false
end

---@param t Context
---@param flow Flow
local function audit_scopes(t, flow)
  local called_for = values.has(scopes.supported_by(flow.issuer:describe()), "offline_access")
      and { "offline_access" }
    or {}
  for _, visit in ipairs(flow:visits()) do
    local asked = scopes.split(visit.params.scope)
    if visit.endpoint == "mcp" and visit.sent then
      local named = visit.sent.scope
      called_for = scopes.union(
        called_for,
        named and scopes.split(named) or scopes.supported_by(flow.resource:describe())
      )
    elseif visit.endpoint == "authorize" then
      local excess = scopes.without(asked, called_for)
      t:check("auth:scope:least-privilege", visit):value(
        not excess[1],
        "no scope beyond " .. (scopes.join(called_for) or "none"),
        "scope",
        visit.params.scope
      )
    end
    local wants_refresh = visit.params.grant_type == "refresh_token" or values.has(asked, "offline_access")
    if wants_refresh and values.get(visit.client, "is_dynamic") then
      local listed = visit.client.grant_types
      t:check("auth:refresh:grant-registered", flow:first("register"), visit):value(
        values.has(listed, "refresh_token"),
        "refresh_token among them",
        "the registered grant_types",
        listed
      )
    end
  end
end

---@param t Context
---@param flow Flow
local function audit_bearing(t, flow)
  local fresh, accepted, latest
  for _, visit in ipairs(flow:visits()) do
    if visit.endpoint == "token" and visit.status == 200 then
      fresh = visit
    elseif visit.endpoint == "mcp" then
      local observed = visit.headers.authorization and "another scheme" or "no Authorization header"
      if fresh then
        t:check("auth:token:bearer-header", fresh, visit)
          :that(visit.token, "Authorization: Bearer and the token", observed)
      elseif accepted then
        t:check("auth:token:on-every-request", accepted, visit)
          :that(visit.token, "the token, as before", observed)
      end
      -- Any other request is sent again when it is refused, and may have set out before the renewal.
      if latest and visit.verb == "DELETE" and visit.token and t:catalogue_has(3) then
        t:check("auth:token:on-every-request", latest, visit):that(
          visit.is_admitted or visit.token == latest.token,
          "the token of the latest request",
          "an earlier one"
        )
      end
      latest = visit.is_admitted and visit or latest
      fresh, accepted = nil, visit.is_admitted and visit or nil
    end
  end
end

---@param t Context
---@param flow Flow
local function audit_access_tokens(t, flow)
  local tokens, first = issued(flow, "access_tokens"), flow:first("token")
  local identifier = values.get(flow:first("resource-metadata"), "sent", "resource")
  for _, visit in ipairs(flow:visits()) do
    local grant = tokens[visit.token]
    if holds_any(visit.target, tokens) or grant then
      t:check("auth:token:not-in-query", visit)
        :that(not holds_any(visit.target, tokens), "no token in the URL", "it is there")
    end
    -- Served flows share one address, so a client may begin with the token of an earlier one.
    local may_be_stale = t.served and not (first and visit.seq > first.seq)
    if visit.endpoint == "mcp" and visit.token and not may_be_stale then
      t:check("auth:token:from-own-issuer", visit)
        :that(grant, "an access token from the server's issuer", "some other token")
    end
    if visit.endpoint == "mcp" and grant and url.parse(grant.resource) and grant.resource ~= identifier then
      t:check("auth:resource:names-server", visit):value(
        resource_urls.covers(grant.resource, visit.origin .. "/mcp"),
        "a token for this server",
        "one for",
        grant.resource
      )
    end
  end
end

---@param t Context
---@param flow Flow
local function audit_leaks(t, flow)
  local access, refresh, first =
    issued(flow, "access_tokens"), issued(flow, "refresh_tokens"), flow:first("token")
  for _, visit in ipairs(flow:visits()) do
    local head = visit.exchange.request_head
    local is_later = first and visit.seq > first.seq
    if is_later and next(refresh) then
      local is_leaked = holds_any(visit.endpoint == "token" and head or head .. visit.body, refresh)
      t:check("auth:refresh:confidential", visit)
        :that(not is_leaked, "no refresh token in this request", "it is there")
    end
    if is_later and visit.origin ~= flow.resource.origin then
      t:check("auth:token:only-to-resource", visit)
        :that(not holds_any(head .. visit.body, access), "no access token in this request", "it is there")
    end
  end
end

---@param t Context
---@param flow Flow
return function(t, flow)
  audit_scopes(t, flow)
  audit_bearing(t, flow)
  audit_access_tokens(t, flow)
  audit_leaks(t, flow)
end
