-- The reference client's side of OAuth, for one server: who it is to each issuer, and its tokens.
local credentials = require("peers.oauth.credentials")
local discovery = require("peers.reference.oauth.discovery")
local fetch = require("peers.oauth.fetch")
local grants = require("peers.reference.oauth.grants")
local host = require("native.host")
local json = require("native.json")
local jwt = require("peers.oauth.jwt")
local scopes = require("peers.oauth.scopes")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

local TIMEOUT_MS = 60000
local ASSERTION_LIFETIME_S = 300

---What it has from one issuer.
---@class Account
---@field client? Registration
---@field tokens? table
---@field scopes string[] those that it has asked for

---@class Agent
---@field recorder Recorder
---@field endpoint string the server's
---@field revision string
---@field credentials Credentials
---@field accounts table<string, Account> by issuer
---@field resource table the server's metadata, once it is discovered
---@field issuer table and the authorization server's
local Agent = {}
Agent.__index = Agent

---@param fields { recorder: Recorder, endpoint: string, credentials: Credentials }
---@return Agent
function Agent.new(fields)
  return setmetatable(values.merge(fields, { accounts = {} }), Agent)
end

---Ends the authorization unless there is a value.
---@generic T
---@param value T?
---@param message string
---@return T
function Agent:demand(value, message)
  return value or error({ refusal = message })
end

---@param address string
---@param options table those of FetchOptions, but for the timeout
---@return Fetched
function Agent:fetch(address, options)
  return fetch(self.recorder, address, values.merge(options, { timeout_ms = TIMEOUT_MS }))
end

---@param address string
---@param form table<string, string?>
---@param authorization? string
---@return Fetched
function Agent:post(address, form, authorization)
  local headers = { ["Content-Type"] = "application/x-www-form-urlencoded", Authorization = authorization }
  return self:fetch(address, { headers = headers, body = url.encode_form(form) })
end

---@return Account
function Agent:account()
  local name = self.issuer.issuer
  self.accounts[name] = self.accounts[name] or { scopes = {} }
  return self.accounts[name]
end

---@return string? token
function Agent:token()
  return self.issuer and values.get(self:account().tokens, "access_token")
end

---@return string resource the parameter
function Agent:target()
  return self.resource.resource
end

---@return table metadata what it registers with
function Agent:describe()
  local back = self.credentials.redirect_uri
  return {
    client_name = "mcpspar-reference",
    redirect_uris = { back },
    application_type = url.is_loopback(back) and "native" or "web",
    grant_types = { "authorization_code", "refresh_token" },
    response_types = { "code" },
    token_endpoint_auth_method = "none",
  }
end

---@return Registration
function Agent:register()
  local address =
    self:demand(self.issuer.registration_endpoint, "the authorization server registers no clients")
  local headers = { ["Content-Type"] = "application/json" }
  local answer = self:fetch(address, { headers = headers, body = json.encode(self:describe()) })
  self:demand(answer.ok, "the registration was refused: " .. values.show(answer.value))
  return answer.value
end

---@return Registration
function Agent:enrol()
  local given = self.credentials
  if given.client_id then
    self:demand(given.issuer == self.issuer.issuer, "the credentials are for another authorization server")
    return { client_id = given.client_id, client_secret = given.client_secret }
  elseif given.client_metadata_url and self.issuer.client_id_metadata_document_supported then
    return { client_id = given.client_metadata_url }
  end
  return self:register()
end

---@return Registration
function Agent:client()
  local account = self:account()
  account.client = account.client or self:enrol()
  return account.client
end

---@return table claims of its signed assertion
function Agent:claims()
  local id, now = self:client().client_id, os.time()
  return {
    iss = id,
    sub = id,
    aud = self.issuer.issuer,
    jti = jwt.nonce(),
    iat = now,
    exp = now + ASSERTION_LIFETIME_S,
  }
end

---@param text string
---@return string text as a value in a form, which is how OAuth wants both parts of Basic authentication
function Agent:escape(text)
  return url.encode_form({ a = text }):sub(#"a=" + 1)
end

---@param form table<string, string> gets the credentials that go in the body
---@return string? authorization the header
function Agent:authenticate(form)
  local client, key = self:client(), self.credentials.private_key_pem
  local method = client.token_endpoint_auth_method
    or values.get(self.issuer.token_endpoint_auth_methods_supported, 1)
  if key then
    form.client_assertion_type, form.client_assertion =
      credentials.ASSERTION_TYPE, jwt.sign(key, self:claims())
  elseif client.client_secret and method ~= "client_secret_post" then
    return "Basic " .. host.base64(self:escape(client.client_id) .. ":" .. self:escape(client.client_secret))
  else
    form.client_id, form.client_secret = client.client_id, client.client_secret
  end
end

---@param form table<string, string>
---@return Fetched
function Agent:redeem(form)
  form.resource = self:target()
  local answer = self:post(self.issuer.token_endpoint, form, self:authenticate(form))
  self:account().tokens = answer.ok and values.merge({ refresh_token = form.refresh_token }, answer.value)
    or nil
  return answer
end

---@return boolean? refreshed
function Agent:refresh()
  local token = values.get(self:account().tokens, "refresh_token")
  return token and self:redeem({ grant_type = "refresh_token", refresh_token = token }).ok
end

---@param challenged table<string, string>
---@return string[]
function Agent:scopes_for(challenged)
  local wanted = challenged.scope and scopes.split(challenged.scope) or scopes.supported_by(self.resource)
  return scopes.union(self:account().scopes, wanted)
end

---Gets a new token, or raises a refusal.
---@param challenged table<string, string>
function Agent:authorize(challenged)
  local discovered = discovery.find(self, challenged)
  self.resource, self.issuer = discovered.resource, discovered.issuer
  -- A refresh cannot widen a grant.
  if challenged.error ~= "insufficient_scope" and self:refresh() then
    return
  end
  local account = self:account()
  account.scopes = self:scopes_for(challenged)
  local answer = self:redeem(grants[self.credentials.grant](self, scopes.join(account.scopes)))
  self:demand(answer.ok, "the token request was refused: " .. values.show(answer.value))
end

---@param bend Bend
---@return Bend bend with the token
function Agent:present(bend)
  local token = self:token()
  return token
      and values.merge(bend, { headers = values.merge(bend.headers, { Authorization = "Bearer " .. token }) })
    or bend
end

return Agent
