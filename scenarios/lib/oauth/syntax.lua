-- Whether authorization requests and token requests are made as OAuth 2.1 defines them. PKCE, state,
-- resource, scopes and client authentication have requirements of their own.
local endpoints = require("peers.oauth.endpoints")
local protocol = require("harness.lua.mcp.protocol")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

local FORM = "application/x-www-form-urlencoded"

-- An extension's parameter may be repeated, as `resource` is for several servers.
local SINGLE = {
  "client_id",
  "client_secret",
  "code",
  "code_challenge",
  "code_challenge_method",
  "code_verifier",
  "grant_type",
  "redirect_uri",
  "refresh_token",
  "response_type",
  "scope",
  "state",
}

---@param check Check
---@param visit Visit
local function check_encoding(check, visit)
  local text = visit.target:match("%?(.*)") or ""
  if visit.verb == "POST" then
    local query = url.decode_form(text)
    local misplaced = values.filter(SINGLE, function(name)
      return query[name]
    end)
    check
      :equal(visit.exchange.channel.client.media_type, FORM, "Content-Type")
      :that(not visit.is_json, "a form as the body", "JSON")
      :value(not misplaced[1], "the parameters in the body", "the URL has", misplaced)
    text = visit.body or ""
  end
  local seen = {}
  for part in text:gmatch("[^&]+") do
    local name = next(url.decode_form(part))
    if name and values.has(SINGLE, name) then
      check:that(not seen[name], name .. " only once", "it is repeated")
      seen[name] = true
    end
  end
end

---@param t Context
---@param visit Visit
local function audit_authorization(t, visit)
  local params, check = visit.params, t:check("auth:authorization-request:well-formed", visit)
  check:value(visit.verb == "GET" or visit.verb == "POST", "GET or POST", "the verb", visit.verb)
  check_encoding(check, visit)
  local address, registered = params.redirect_uri, values.array(values.get(visit.client, "redirect_uris"))
  check
    :equal(params.response_type, "code", "response_type")
    -- In the modern era, auth:registration:obtains-client-id misses it.
    :that(
      params.client_id or protocol.is_modern(t.revision),
      "a client_id",
      "it is absent"
    )
    :that(address or not registered[2], "a redirect_uri, since several are registered", "it is absent")
    :value(not tostring(address):find("#", 1, true), "no fragment", "redirect_uri", address)
  for _, secret in ipairs({ "client_secret", "code_verifier" }) do
    check:that(not params[secret], ("no %s, which the browser would see"):format(secret), "it is there")
  end
end

---The other grants are judged by the scenarios that set a client up for them.
---@param t Context
---@param check Check
---@param issuer Issuer
---@param visit Visit
---@param spent table<string, true> the codes that have been redeemed
local function check_grant(t, check, issuer, visit, spent)
  local params, kind = visit.params, visit.params.grant_type
  if params.code or kind == "authorization_code" then
    check
      :equal(kind, "authorization_code", "grant_type")
      :that(issuer.codes[params.code], "the code that the issuer sent", "another, or none")
      :that(not spent[params.code], "a code that is used once", "it was redeemed before")
    if visit.grant and params.code then
      spent[params.code] = true
    end
  elseif kind ~= "refresh_token" then
    check:value(endpoints.grants[kind], "a grant that the issuer supports", "grant_type", kind)
  elseif next(issuer.refresh_tokens) then
    -- Served flows share one address, so a client may have the token of an earlier one.
    local is_known = issuer.refresh_tokens[params.refresh_token] or t.by_hand and params.refresh_token
    check:that(is_known, "the refresh_token that the issuer sent", "another, or none")
  end
end

---@param t Context
---@param visit Visit
---@param grant Grant
local function audit_redirect_uri(t, visit, grant)
  local used = grant.redirect_uri or values.get(visit.client, "redirect_uris", 1)
  t:check("auth:redirect:same-in-token-request", visit)
    :equal(visit.params.redirect_uri or used, used, "redirect_uri")
end

---@param t Context
---@param flow Flow
return function(t, flow)
  for _, visit in ipairs(flow:visits("authorize")) do
    audit_authorization(t, visit)
  end
  for _, issuer in ipairs(flow.issuers) do
    local spent = {}
    for _, visit in ipairs(flow:visits("token", issuer)) do
      local check = t:check("auth:token-request:well-formed", visit):equal(visit.verb, "POST", "the verb")
      check_encoding(check, visit)
      if flow.credentials.grant == "authorization_code" then
        check_grant(t, check, issuer, visit, spent)
      end
      if visit.grant and visit.params.grant_type == "authorization_code" then
        audit_redirect_uri(t, visit, visit.grant)
      end
    end
  end
end
