-- Lets a client sign in through the proxy. A client takes only resource metadata that names the URL which
-- it was given, and asks for a token for that URL. So the proxy stands in for the server's issuers too,
-- and swaps its own addresses for the real ones on the way.
local challenge = require("harness.lua.mcp.oauth.challenge")
local coroutines = require("harness.lua.core.coroutines")
local cors = require("peers.server.cors")
local fetch = require("peers.oauth.fetch")
local json = require("native.json")
local resource_urls = require("harness.lua.mcp.oauth.resource_urls")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

local RESOURCE_METADATA = "/.well-known/oauth-protected-resource"
local ISSUER_METADATA = "/.well-known/oauth-authorization-server"
local ISSUERS = "/oauth/mcpspar/"
local ENDPOINTS =
  { authorize = "authorization_endpoint", token = "token_endpoint", register = "registration_endpoint" }
local TIMEOUT_MS = 30000

---@class RelayedIssuer
---@field real string
---@field metadata? table as the real one has it
---@field registered table<string, any[]> the redirect URIs of each client that registered through the proxy
---@field callbacks table<string, string> by state, where the client waits for its code
---@field codes table<string, true> those that came by way of the proxy

---@class SignIn
---@field recorder Recorder
---@field server string its URL
---@field path string of that
---@field pointer? string where its latest challenge said that its metadata is
---@field resource? string as that names it
---@field issuers RelayedIssuer[]
local SignIn = {}
SignIn.__index = SignIn

---@param recorder Recorder
---@param server Url
---@return SignIn
function SignIn.new(recorder, server)
  local fields =
    { recorder = recorder, server = server.origin .. server.path, path = server.path, issuers = {} }
  return setmetatable(fields, SignIn)
end

---@param exchange Exchange
---@return string? origin the proxy's, as this client spells it
local function own_origin(exchange)
  local origin = "http://" .. (exchange.channel.client.headers.host or "")
  return url.is_loopback(origin) and assert(url.parse(origin)).origin or nil
end

---A client would not follow a remote server to plain HTTP, and cannot see where the proxy goes.
---@param address any
---@return boolean
function SignIn:may_reach(address)
  local parts = url.parse(address)
  if url.is_loopback(address) then
    return url.is_loopback(self.server)
  end
  return parts ~= nil and (parts.scheme == "https" or parts.origin == assert(url.split(self.server)).origin)
end

---@param places string[]
---@return table? document the first that there is
function SignIn:first_document(places)
  for _, place in ipairs(places) do
    local answer = self:may_reach(place)
      and fetch(self.recorder, place, { headers = { Accept = "application/json" }, timeout_ms = TIMEOUT_MS })
    if answer and answer.status == 200 and values.is_object(answer.value) then
      return answer.value
    end
  end
end

---@param exchange Exchange
---@param document? table
local function respond_with(exchange, document)
  exchange:respond(
    document and 200 or 404,
    { ["Content-Type"] = "application/json" },
    json.encode(document or {})
  )
end

---@param exchange Exchange whose response's head has come from the server
---@return string? header in place of a WWW-Authenticate that would take the client past the proxy
function SignIn:challenge(exchange)
  local header, here = exchange.channel.server.headers["www-authenticate"], own_origin(exchange)
  local pointer = values.get(challenge.parse(header), "resource_metadata")
  local first, last = (header or ""):find(pointer or "", 1, true)
  if here and pointer and first then
    self.pointer = pointer
    return header:sub(1, first - 1) .. here .. RESOURCE_METADATA .. self.path .. header:sub(last + 1)
  end
end

---@param real string
---@return integer place among the issuers
function SignIn:place_of(real)
  for place, issuer in ipairs(self.issuers) do
    if issuer.real == real then
      return place
    end
  end
  table.insert(self.issuers, { real = real, registered = {}, callbacks = {}, codes = {} })
  return #self.issuers
end

---Metadata that is wrong for the server stays wrong, so that the client treats it as it would without the proxy.
---@param exchange Exchange
---@param here string
function SignIn:describe_resource(exchange, here)
  local document =
    self:first_document(self.pointer and { self.pointer } or resource_urls.of_resource_metadata(self.server))
  if document and resource_urls.covers(document.resource, self.server) then
    self.resource, document.resource = document.resource, here .. assert(url.parse(document.resource)).path
    for i, real in ipairs(values.array(document.authorization_servers)) do
      document.authorization_servers[i] = self:may_reach(real) and here .. ISSUERS .. self:place_of(real)
        or real
    end
  end
  respond_with(exchange, document)
end

---@param issuer RelayedIssuer
---@return table?
function SignIn:metadata_of(issuer)
  issuer.metadata = issuer.metadata or self:first_document(resource_urls.of_issuer_metadata(issuer.real))
  return issuer.metadata
end

---@param issuer RelayedIssuer
---@param own string what the proxy calls it
---@return table? document
function SignIn:describe_issuer(issuer, own)
  local document = self:metadata_of(issuer) and values.merge(issuer.metadata)
  if document then
    document.issuer = document.issuer == issuer.real and own or document.issuer
    for name, member in pairs(ENDPOINTS) do
      document[member] = self:may_reach(document[member]) and own .. "/" .. name or document[member]
    end
    -- A client's own document cannot list the proxy's callback, and a registration can.
    if document.registration_endpoint and document.authorization_response_iss_parameter_supported then
      document.client_id_metadata_document_supported = nil
    end
  end
  return document
end

---@param form string
---@param replacements table<string, string|false> for the fields that it has
---@return string form in which all else is as it was
local function with_fields(form, replacements)
  return (
    form:gsub("([^&=]+)=[^&]*", function(name)
      return replacements[name] and url.encode_form({ [name] = replacements[name] })
    end)
  )
end

---@param exchange Exchange
---@param address string
---@param query string
local function redirect(exchange, address, query)
  exchange:respond(302, { Location = address .. (address:find("?", 1, true) and "&" or "?") .. query })
end

---@param fields table<string, string> of a request to an issuer
---@param here string
---@return string|false resource the real one, if they ask for the proxy
function SignIn:real_resource(fields, here)
  return resource_urls.covers(fields.resource, here .. self.path) and self.resource or false
end

---The response names its issuer, so it too has to pass the proxy. The real issuer then no longer sees
---where the code ends up, which is why that has to be on loopback or registered.
---@param issuer RelayedIssuer
---@param fields table<string, string> of an authorization request
---@return boolean
local function needs_callback(issuer, fields)
  local registered = issuer.registered[fields.client_id]
  if registered then
    return values.has(registered, fields.redirect_uri)
  end
  return issuer.metadata.authorization_response_iss_parameter_supported == true
    and url.is_loopback(fields.redirect_uri)
end

---@param exchange Exchange
---@param address string
---@param body string
---@return any value of the answer, which the client has been given
function SignIn:relay(exchange, address, body)
  local sent = exchange.channel.client.headers
  local answer = fetch(self.recorder, address, {
    headers = {
      Accept = sent.accept,
      Authorization = sent.authorization,
      ["Content-Type"] = sent["content-type"],
    },
    body = body,
    timeout_ms = TIMEOUT_MS,
  })
  local kept = { ["Content-Type"] = answer.headers["content-type"], ["Cache-Control"] = "no-store" }
  exchange:respond(answer.status or 502, kept, answer.channel.server.body)
  return answer.value
end

---@param exchange Exchange
---@param here string
---@param place integer the issuer's
---@param name string the endpoint's
function SignIn:serve_endpoint(exchange, here, place, name)
  local issuer, request = self.issuers[place], exchange.channel.client
  local own, real = here .. ISSUERS .. place, values.get(self:metadata_of(issuer), ENDPOINTS[name] or "")
  local form = request.verb == "POST" and request.body or request.target:match("%?(.*)") or ""
  local fields, callback = url.decode_form(form), own .. "/callback"
  local waiting = issuer.callbacks[fields.state or ""]
  if name == "callback" and waiting then
    issuer.codes[fields.code or ""] = true
    redirect(exchange, waiting, with_fields(form, { iss = fields.iss == issuer.real and own }))
  elseif not self:may_reach(real) or form:find("%c") and name == "authorize" then
    exchange:respond(404)
  elseif name == "authorize" then
    local is_relayed = needs_callback(issuer, fields) and not fields.redirect_uri:find("%c")
    issuer.callbacks[fields.state or ""] = is_relayed and fields.redirect_uri or nil
    local swapped = { resource = self:real_resource(fields, here), redirect_uri = is_relayed and callback }
    redirect(exchange, real, with_fields(form, swapped))
  elseif name == "token" then
    local swapped =
      { resource = self:real_resource(fields, here), redirect_uri = issuer.codes[fields.code] and callback }
    self:relay(exchange, real, with_fields(form, swapped))
  else
    local client = json.decode(form)
    local addresses = values.array(values.get(client, "redirect_uris"))
    if addresses[1] then
      form = json.encode(
        values.merge(client, { redirect_uris = table.move(addresses, 1, #addresses, 2, { callback }) })
      )
    end
    issuer.registered[values.get(self:relay(exchange, real, form), "client_id") or false] = addresses
  end
end

---@param exchange Exchange
---@return boolean is_taken whether it is for one of the proxy's own documents or endpoints
function SignIn:take(exchange)
  local path, here = exchange.channel.client.target:match("^[^?]*"), own_origin(exchange)
  local before, number, name = path:match("^(.-)" .. ISSUERS .. "(%d+)/?(%l*)$")
  local place = math.tointeger(tonumber(number or ""))
  local is_of_resource = path:sub(1, #RESOURCE_METADATA) == RESOURCE_METADATA
  if not here or not (is_of_resource or self.issuers[place]) then
    return false
  end
  coroutines.spawn(function()
    if cors.screen(exchange) then
      return
    elseif is_of_resource then
      self:describe_resource(exchange, here)
    elseif before == "" then
      self:serve_endpoint(exchange, here, assert(place), name)
    else
      local own = here .. ISSUERS .. place
      respond_with(
        exchange,
        before == ISSUER_METADATA and self:describe_issuer(self.issuers[place], own) or nil
      )
    end
  end)
  return true
end

return SignIn
