-- Writes the body of a scenario that sends a recording's requests, and expects its responses.
local expectation = require("harness.lua.commands.replay.expectation")
local literal = require("harness.lua.commands.replay.literal")
local protocol = require("harness.lua.mcp.protocol")
local routing_headers = require("harness.lua.mcp.routing_headers")
local values = require("harness.lua.core.values")

local META = protocol.META

---@class ClientScript
---@field draft Draft
---@field names table<Message, string> the variables of the calls that are used again
---@field heard table<Message, integer> how many notifications each subscription has had
---@field sources table<any, string> for each opaque value, the code that gives its live counterpart
---@field era? string of the client in use
---@field capabilities? table
local ClientScript = {}
ClientScript.__index = ClientScript

---The headers that differ from those that the scripted client would send by itself.
---@param request Message
---@return Headers?
local function unusual_headers(request)
  if request.channel.transport ~= "http" then
    return nil
  end
  local unusual = {}
  if protocol.is_modern(request.revision) then
    for name, value in pairs(routing_headers.expected(request)) do
      local sent = request.headers[name]
      if (name == "mcp-name" and routing_headers.decode(sent) or sent) ~= value then
        unusual[name] = sent or false
      end
    end
  end
  for name, value in pairs(request.headers) do
    unusual[name] = (name:find("^mcp%-param%-") or name == "origin") and value or unusual[name]
  end
  return next(unusual) and unusual
end

---@param request Message
---@return table? params without the envelope, which the client adds
---@return Bend? bend
function ClientScript:arguments_of(request)
  local params, meta, bend = values.merge(request.params), values.merge(request.meta), {}
  for key, value in pairs(params) do
    params[key] = self.sources[value] and literal.code(self.sources[value]) or value
  end
  if protocol.is_modern(request.revision) and request.kind == "request" then
    local version = meta[META.protocol_version]
    bend.version = type(version) == "string" and version ~= request.revision and version or nil
    for key, is_right in pairs({
      [META.protocol_version] = type(version) == "string",
      [META.client_capabilities] = values.is_object(meta[META.client_capabilities]),
    }) do
      bend.meta = not is_right and values.merge(bend.meta, { [key] = meta[key] or false }) or bend.meta
    end
    meta[META.protocol_version], meta[META.client_capabilities], meta[META.client_info] = nil, nil, nil
  end
  params._meta = next(meta) and meta or nil
  bend.headers = request.kind == "request" and unusual_headers(request) or nil
  bend.deliberate = not next(bend) and self.draft.at_fault[request.seq] or nil
  return (next(params) or next(bend)) and params or nil, next(bend) and bend or nil
end

---Makes a client if the era changes or a handshake begins, and keeps its capabilities as recorded.
---@param message Message
function ClientScript:prepare_client(message)
  local draft, is_modern = self.draft, protocol.is_modern(message.revision)
  local is_handshake = message.method == "initialize"
  local capabilities = is_handshake and message.params.capabilities or message.meta[META.client_capabilities]
  capabilities = values.is_object(capabilities) and capabilities or self.capabilities or {}
  if self.era ~= (is_modern and "modern" or "legacy") or is_handshake then
    local options = { capabilities = next(capabilities) and capabilities or nil }
    local revision = is_handshake and message.params.protocolVersion or message.revision
    options.revision = type(revision) == "string" and revision ~= draft.revision and revision or nil
    if is_handshake then
      options.handshake = false
    end
    draft:line(
      "%sclient = t:client(%s)",
      self.era and "" or "local ",
      next(options) and literal.of(options) or ""
    )
    for _, method in ipairs(is_modern and {} or values.keys(draft.answers)) do
      draft:line("client:on(%s)", literal.arguments(method, draft.answers[method]))
    end
    self.era = is_modern and "modern" or "legacy"
  elseif not values.same(capabilities, self.capabilities) then
    draft:line("client.capabilities = %s", literal.of(capabilities))
  end
  self.capabilities = capabilities
end

---@param request Message
---@return string variable
function ClientScript:name(request)
  self.names[request] = ("calls[%d]"):format(request.seq)
  return self.names[request]
end

---@param request Message
---@param call string the code that gives its call, once that is over
function ClientScript:expect_outcome(request, call)
  local response, status = request.response, request.channel.server.status
  if response then
    self.draft:expect(call, expectation.of_response(response))
  elseif status and status >= 300 then
    self.draft:expect(call, { status = status })
  elseif request.is_response_lost then
    self.draft:line("%s", call)
  end
end

---@param request Message
---@return boolean
local function gives_opaque_value(request)
  for _, member in ipairs(expectation.OPAQUE) do
    if values.get(request.response, "result", member) ~= nil then
      return true
    end
  end
  return false
end

---@param request Message
---@param following? Message the next message of the recording
function ClientScript:send_request(request, following)
  local draft, arguments = self.draft, literal.arguments(request.method, self:arguments_of(request))
  local is_refused = not request.response and (request.channel.server.status or 0) >= 300
  local is_unknown = request.is_response_lost
    and not request.response
    and request.method ~= "subscriptions/listen"
  if request.method == "initialize" then
    self:expect_outcome(request, "client:initialize()")
  elseif
    is_refused
    or is_unknown
    or (request.response == following and following and not gives_opaque_value(request))
  then
    self:expect_outcome(request, ("client:request(%s)"):format(arguments))
  else
    if not next(self.names) then
      draft:line("local calls = {}")
    end
    draft:line("%s = client:send(%s)", self:name(request), arguments)
  end
end

---@param message Message
---@param following? Message
function ClientScript:send(message, following)
  local draft = self.draft
  if message.kind == "result" or message.kind == "error" or message.method == "notifications/initialized" then
    return
  end
  self:prepare_client(message)
  if message.kind == "request" then
    self:send_request(message, following)
  elseif message.kind == "invalid" then
    local call = ("client:transmit({}, %s)"):format(literal.of({ body = message.raw }))
    if message.response or message.channel.server.status then
      self:expect_outcome(message, call .. ":wait()")
    else
      draft:line("%s", call)
    end
  elseif message.method ~= "notifications/cancelled" then
    draft:line("client:notify(%s)", literal.arguments(message.method, self:arguments_of(message)))
  end
end

---@param message Message
function ClientScript:receive(message)
  local name = self.names[message.request or message.subscription]
  if name and message.subscription then
    local count = (self.heard[message.subscription] or 0) + 1
    self.heard[message.subscription] = count
    local params = expectation.stable(message.params)
    local expected = { method = message.method, params = next(params) and params or nil }
    self.draft:expect(("%s:notification(%d)"):format(name, count), expected)
  elseif name and message.request and not message.request.cancelled then
    self:expect_outcome(message.request, name .. ":wait()")
    for _, member in ipairs(expectation.OPAQUE) do
      local value = values.get(message.result, member)
      if type(value) == "string" then
        self.sources[value] = ("values.get(%s.result, %q)"):format(name, member)
      end
    end
  end
end

---@param draft Draft
return function(draft)
  local self = setmetatable({ draft = draft, names = {}, heard = {}, sources = {} }, ClientScript)
  for i, happening in ipairs(draft.steps) do
    local message = happening.message
    if happening.is_abort and self.names[message] then
      draft:line("%s:abort()", self.names[message])
    elseif not happening.is_abort and message.from == "client" then
      self:send(message, values.get(draft.steps, i + 1, "message"))
    elseif not happening.is_abort then
      self:receive(message)
    end
  end
end
