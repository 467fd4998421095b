-- One thing that a client sent to the scripted server, and the means to answer it.
local Stream = require("peers.server.stream")
local admission = require("peers.server.admission")
local coroutines = require("harness.lua.core.coroutines")
local features = require("peers.server.features")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local META = protocol.META

---@class ErrorOptions
---@field message? string
---@field data? any
---@field status? integer on HTTP
---@field id? any in place of the request's

---@class ServerCall
---@field server Server
---@field message? Message
---@field method? string or the verb of an HTTP request that has no message
---@field id any
---@field params table
---@field meta table
---@field headers table<string, string>
---@field modern boolean whether it is judged as a modern message
---@field responder Exchange|Pipe|Stream
---@field http? Exchange on HTTP+SSE, only until its POST has been accepted
---@field sse? ServerCall the GET of the HTTP+SSE stream that it was posted for
---@field stream? Stream its events, if they can be resumed
---@field stdio? Pipe
---@field deliberate? boolean set this before breaking a rule on purpose
---@field answered? boolean
---@field is_unasked? boolean a program with no driver made it, and the scenario had not asked for it
---@field is_background? boolean it is a circumstance of the scenario, and no part of it
---@field honoured? table the filter of an acknowledged subscription
local ServerCall = {}
ServerCall.__index = ServerCall

local MESSAGES = {
  [protocol.PARSE_ERROR] = "Parse error",
  [protocol.INVALID_REQUEST] = "Invalid request",
  [protocol.METHOD_NOT_FOUND] = "Method not found",
  [protocol.INVALID_PARAMS] = "Invalid params",
  [protocol.HEADER_MISMATCH] = "A header disagrees with the body",
  [protocol.MISSING_CAPABILITY] = "A client capability is needed",
  [protocol.UNSUPPORTED_VERSION] = "That version is not served",
}

local CACHEABLE = {
  ["server/discover"] = true,
  ["tools/list"] = true,
  ["prompts/list"] = true,
  ["resources/list"] = true,
  ["resources/templates/list"] = true,
  ["resources/read"] = true,
}

---@param server Server
---@param responder Exchange|Pipe
---@param message? Message
---@return ServerCall
function ServerCall.new(server, responder, message)
  local channel = responder.channel
  local self = setmetatable({
    server = server,
    responder = responder,
    message = message,
    method = not message and channel.client.verb or nil,
    params = {},
    meta = {},
    headers = channel.client.headers,
    modern = message ~= nil and protocol.is_modern(message.revision),
    [channel.transport] = responder,
  }, ServerCall)
  if message then
    self.method, self.params, self.meta = message.method, message.params, message.meta
    self.id = message.kind == "request" and message.id or nil
  end
  if self.http then
    self.http.call, self.sse = self, server.sse_streams[channel.client.target]
  end
  return self
end

---@return Evidence[]
function ServerCall:evidence()
  local message = self.message
  if not message then
    return { { seq = self.responder.channel.client.seq, text = "-> " .. values.clip(self.method or "") } }
  end
  local evidence = message:evidence()
  evidence[2] = message.response and message.response:evidence()[1]
  return evidence
end

---Gives its events ids, and keeps them for a client that comes back. It needs a Streamable HTTP session.
---@return Stream
function ServerCall:make_resumable()
  self.stream = self.stream or Stream.new(assert(self:session()), assert(self.http))
  self.responder = self.stream
  return self.stream
end

---@return boolean
function ServerCall:ends_exchange()
  if self.sse and not self.http then
    return false
  end
  for _, member in ipairs(self.message and self.message.batch or {}) do
    if member ~= self.message and member.kind == "request" and not member.response then
      return false
    end
  end
  return true
end

---Sends any message in the course of answering.
---@param message table
---@param is_last? boolean
---@param status? integer
function ServerCall:send(message, is_last, status)
  self.answered = self.answered or is_last
  if
    self.server.resumable
    and self.http
    and not self.sse
    and not self.modern
    and self.id
    and self:session()
  then
    self:make_resumable()
  end
  -- Calls can share an exchange, which records by the one that is speaking.
  local exchange = self.stream and self.stream.exchange or self.http or self.sse and self.sse.http
  if exchange then
    exchange.call = self
  end
  self.responder:deliver(
    json.encode(message),
    { is_last = is_last and self:ends_exchange(), status = status, deliberate = self.deliberate }
  )
end

---@return table meta what each message of this call carries
function ServerCall:tag()
  return self.method == "subscriptions/listen" and { [META.subscription_id] = self.id } or {}
end

---@param result table
---@return table message the response, with what every result of this era has
function ServerCall:response(result)
  if self.modern then
    local is_cacheable = CACHEABLE[self.method] and (result.resultType or "complete") == "complete"
    result = values.merge(
      is_cacheable and { ttlMs = 0, cacheScope = "private" } or nil,
      { resultType = "complete" },
      result
    )
    result._meta = values.merge({ [META.server_info] = self.server.info }, self:tag(), result._meta)
  end
  return { jsonrpc = "2.0", id = self.id, result = result }
end

---@param result? table
function ServerCall:result(result)
  self:send(self:response(result or {}), true)
end

---@param code integer
---@return integer
function ServerCall:status_for(code)
  if protocol.is_modern_error(code) or code == protocol.PARSE_ERROR then
    return 400
  end
  return code == protocol.METHOD_NOT_FOUND and self.modern and self.server.era ~= "legacy" and 404 or 200
end

---@param code integer
---@param options? ErrorOptions
function ServerCall:error(code, options)
  options = options or {}
  local body = { code = code, message = options.message or MESSAGES[code] or "Error", data = options.data }
  local id = options.id or self.id or json.null
  self:send({ jsonrpc = "2.0", id = id, error = body }, true, options.status or self:status_for(code))
end

---@param method string
---@param params? table
function ServerCall:notify(method, params)
  params = values.merge(params)
  if next(self:tag()) then
    params._meta = values.merge(self:tag(), params._meta)
  end
  self:send({ jsonrpc = "2.0", method = method, params = params })
end

---Makes a request of the client, as only legacy servers may.
---@param method string
---@param params? table
---@return Message? response nil if none came in time
function ServerCall:ask(method, params)
  local id = "s" .. self.server.recorder:new_id()
  local pending = self.responder.channel.conversation.requests.pending.server
  self:send({ jsonrpc = "2.0", id = id, method = method, params = params })
  local request = pending[id]
  return coroutines.wait(function()
    return request and request.response
  end, self.server.timeout_ms)
end

---@return Session? session the legacy one that it belongs to
function ServerCall:session()
  return self.server.sessions[self.stdio or self.sse and self.sse.http or self.headers["mcp-session-id"]]
end

---@return boolean open whether the client still waits on this call
function ServerCall:is_open()
  return not self.answered and not self.responder.closed and not (self.message and self.message.cancelled)
end

---@param notification string
---@param params? table
---@return boolean
function ServerCall:wants(notification, params)
  local wanted = values.get(self.honoured, protocol.FILTER_MEMBER[notification])
  if type(wanted) == "table" then
    return values.has(wanted, values.get(params, "uri"))
  end
  return wanted ~= nil
end

---Does what a well-behaved server would.
function ServerCall:default()
  if features.offer("screen", self) or not admission.admit(self) or features.offer("intercept", self) then
    return
  end
  local handler = features[self.modern and "modern" or "legacy"][self.method]
  if handler then
    handler(self)
  else
    self:error(protocol.METHOD_NOT_FOUND)
  end
end

return ServerCall
