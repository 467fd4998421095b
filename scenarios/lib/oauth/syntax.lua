-- Whether authorization requests and token requests fit what the issuer has registered and sent, as OAuth 2.1
-- demands. The rules judge their form.
local endpoints = require("peers.oauth.endpoints")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---@param t Context
---@param visit Visit
local function audit_authorization(t, visit)
  local params, check = visit.params, t:check("auth:authorization-request:well-formed", visit)

  local address, registered = params.redirect_uri, values.array(values.get(visit.client, "redirect_uris"))
  check
    -- In the modern era, auth:registration:obtains-client-id misses it.
    :that(
      params.client_id or protocol.is_modern(t.revision),
      "a client_id",
      "it is absent"
    )
    :that(address or not registered[2], "a redirect_uri, since several are registered", "it is absent")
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
      local check = t:check("auth:token-request:well-formed", visit)
      if flow.credentials.grant == "authorization_code" then
        check_grant(t, check, issuer, visit, spent)
      end
      if visit.grant and visit.params.grant_type == "authorization_code" then
        audit_redirect_uri(t, visit, visit.grant)
      end
    end
  end
end
