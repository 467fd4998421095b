-- The scripted server's HTTP listener: reads requests off each connection, one at a time.
local ContentCoding = require("harness.lua.trace.content_coding")
local Exchange = require("peers.server.exchange")
local coroutines = require("harness.lua.core.coroutines")
local cors = require("peers.server.cors")
local event_loop = require("native.io")
local framing = require("native.framing")
local limits = require("harness.lua.core.limits")

---@class Connection
---@field server Receiver
---@field handle integer
---@field reader Reader
---@field parts HttpPart[] read, but waiting for the current response to end
---@field exchange? Exchange
---@field coding? ContentCoding of the request that is being read
---@field responding? boolean
local Connection = {}
Connection.__index = Connection

-- Authorization's documents and endpoints can share a listener with the MCP endpoint.
local NOT_MCP = { "/.well-known/", "/oauth/", "/authorize", "/token", "/register" }

---@param server Receiver
---@param head string
---@return true?
local function is_aside(server, head)
  local verb, target = head:match("^(%S*) ?(%S*)")
  if server.is_aside or verb == "OPTIONS" then
    return true
  elseif server.is_endpoint and server:is_endpoint(target) then
    return nil
  end
  for _, start in ipairs(NOT_MCP) do
    if target:sub(1, #start) == start then
      return true
    end
  end
end

---@param part HttpPart
function Connection:take(part)
  local recorder = self.server.recorder
  self.exchange = self.exchange
    or Exchange.new(
      self,
      recorder:open("http", self.server.id, { aside = is_aside(self.server, part.bytes) })
    )
  local exchange = self.exchange --[[@as Exchange]]
  local channel = exchange.channel
  if part.part == "head" then
    exchange.request_head = part.bytes
    recorder:bytes("head", channel, "client", part.bytes)
    exchange.is_http_1_0 = part.bytes:match("^[^\r\n]*"):sub(-#"HTTP/1.0") == "HTTP/1.0"
    self.coding = ContentCoding.recording(recorder, channel, "client")
    exchange.coded_body = self.coding and { size = 0 }
    if (channel.client.headers.expect or ""):lower() == "100-continue" and not exchange.is_http_1_0 then
      event_loop.write(self.handle, "HTTP/1.1 100 Continue\r\n\r\n")
    end
  elseif part.part == "body" and self.coding then
    local body = assert(exchange.coded_body)
    body[#body + 1], body.size = part.bytes, body.size + #part.bytes
    limits.demand("limit_message_bytes", body.size, "the size of a message")
    self.coding:feed(part.bytes)
  elseif part.part == "body" then
    recorder:bytes("data", channel, "client", part.bytes)
  elseif part.part == "end" then
    self.responding = true
    if self.coding then
      self.coding:feed("", true)
    end
    recorder:ending(channel, "client", "clean")
    if self.server.is_proxy or not cors.screen(exchange) then
      self.server:receive(exchange, channel.opening)
    end
  else
    recorder:ending(channel, "client", "failed", part.bytes)
    exchange:cut()
  end
end

function Connection:take_parts()
  while self.parts[1] and not self.responding do
    self:take(table.remove(self.parts, 1))
  end
end

function Connection:next_request()
  local is_closing = self.exchange and self.exchange:closing()
  self.exchange, self.responding = nil, false
  if is_closing then
    self.parts = {}
    coroutines.close(self.handle)
  else
    self:take_parts()
  end
end

---@param event IoEvent
function Connection:on_io(event)
  if event.type == "data" then
    local parts = self.reader:feed(event.data)
    table.move(parts, 1, #parts, #self.parts + 1, self.parts)
    self:take_parts()
    return
  end
  local exchange = self.exchange
  if exchange and not exchange.closed then
    exchange.closed = true
    self.server.recorder:record({ event = "abort", channel = exchange.channel.id })
    if exchange.on_abort then
      exchange.on_abort()
    end
  end
  coroutines.close(self.handle)
end

local http = {}

---@param server Receiver
---@param port integer
---@return integer port
function http.listen(server, port)
  local listener, bound = event_loop.listen(port, not server.refusing)
  if not listener then
    error(("cannot listen on port %d: %s"):format(port, bound), 0)
  end
  coroutines.watch(listener, function(accepted)
    local fields = { server = server, handle = accepted.number, reader = framing.http(), parts = {} }
    local connection = setmetatable(fields, Connection)
    coroutines.watch(connection.handle, function(event)
      connection:on_io(event)
    end)
  end)
  return bound --[[@as integer]]
end

return http
