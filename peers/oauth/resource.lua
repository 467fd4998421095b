-- Makes a scripted MCP server a protected resource: it stands before the server, publishes the
-- metadata, and turns away what has no fitting token.
local Visit = require("peers.oauth.visit")
local challenge = require("harness.lua.mcp.oauth.challenge")
local scopes = require("peers.oauth.scopes")
local values = require("harness.lua.core.values")

---@class ResourceOptions
---@field issuer Issuer
---@field hosts_issuer? boolean the issuer's endpoints are at the server's own origin
---@field path? string of its identifier; by default "/mcp"
---@field metadata_at? string|false the path of its metadata; by default the well-known one for `path`
---@field pointer? boolean false leaves resource_metadata out of challenges
---@field scope? string what a 401 names
---@field needs? fun(call: ServerCall): string? the scopes without which a request gets 403
---@field metadata? Edit
---@field challenge? fun(parameters: table<string, any>): string|string[] writes the header

---@class Resource: ResourceOptions
---@field server Server
---@field path string
---@field origin? string as the client last named it
---@field visits Visit[]
---@field is_forgetful? boolean no script will ask who visited
local Resource = {}
Resource.__index = Resource

---@param server Server
---@param options ResourceOptions
---@return Resource
function Resource.protect(server, options)
  local path = options.path or "/mcp"
  local defaults = { path = path, metadata_at = "/.well-known/oauth-protected-resource" .. path }
  local self = setmetatable(values.merge(defaults, options, { server = server, visits = {} }), Resource)
  local reply_for = server.reply_for
  ---@diagnostic disable-next-line: duplicate-set-field
  server.reply_for = function()
    return function(call)
      if self:screen(call) then
        reply_for(server, call)(call)
      end
    end
  end
  return self
end

---@return string
function Resource:identifier()
  return self.origin .. self.path
end

---@return table
function Resource:describe()
  return Visit.edited({
    resource = self:identifier(),
    authorization_servers = { self.issuer.url },
    bearer_methods_supported = { "header" },
  }, self.metadata)
end

---@param visit Visit
---@param status integer
---@param parameters table<string, string?>
function Resource:refuse(visit, status, parameters)
  local has_pointer = self.metadata_at and self.pointer ~= false
  parameters.resource_metadata = has_pointer and self.origin .. self.metadata_at or nil
  visit.sent = parameters
  assert(visit.exchange.call).deliberate = true
  visit:respond(status, { ["WWW-Authenticate"] = (self.challenge or challenge.format)(parameters) })
end

---@param token string
---@return Grant? grant what it stands for, if it is valid
function Resource:verify(token)
  local grant = self.issuer.access_tokens[token]
  return grant and not grant.is_revoked and grant or nil
end

---@param grant Grant
---@param needed string[]
---@return boolean
function Resource:suffices(grant, needed)
  return not scopes.without(needed, scopes.split(grant.scope))[1]
end

---@param visit Visit
---@param call ServerCall
function Resource:guard(visit, call)
  visit.grant = visit.token and self:verify(visit.token)
  if not visit.grant then
    return self:refuse(visit, 401, { error = visit.token and "invalid_token", scope = self.scope })
  end
  local needed = self.needs and self.needs(call)
  if not self:suffices(visit.grant, scopes.split(needed)) then
    return self:refuse(visit, 403, { error = "insufficient_scope", scope = needed })
  end
  visit.is_admitted = true
end

---@param call ServerCall
---@return boolean? admitted
function Resource:screen(call)
  local visit = Visit.new(assert(call.http, 'a protected resource needs transport = "http"'))
  self.origin = visit.origin
  if not self.is_forgetful then
    table.insert(self.visits, visit)
  end
  if self.hosts_issuer then
    self.issuer:place(visit.origin)
  end
  if not call.http.channel.is_aside then
    visit.endpoint, visit.method = "mcp", call.message and call.method
    self:guard(visit, call)
  elseif visit.path == self.metadata_at then
    visit.endpoint = "resource-metadata"
    visit:answer(200, self:describe())
  elseif self.hosts_issuer then
    self.issuer:serve(visit)
  else
    visit:respond(404)
  end
  return visit.is_admitted
end

return Resource
