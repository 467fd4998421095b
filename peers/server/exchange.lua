-- The response half of one HTTP exchange, down to the bytes.
local coroutines = require("harness.lua.core.coroutines")
local event_loop = require("native.io")
local headers = require("peers.headers")

-- A reset that follows data at once can overtake it in the client's runtime.
local PAUSE_BEFORE_RESET_MS = 20

local REASONS = {
  [200] = "OK",
  [201] = "Created",
  [202] = "Accepted",
  [204] = "No Content",
  [302] = "Found",
  [400] = "Bad Request",
  [401] = "Unauthorized",
  [403] = "Forbidden",
  [404] = "Not Found",
  [405] = "Method Not Allowed",
  [415] = "Unsupported Media Type",
  [502] = "Bad Gateway",
}

---@class Delivery
---@field is_last? boolean
---@field status? integer
---@field deliberate? boolean

---@class Exchange
---@field connection Connection
---@field channel Channel
---@field request_head string as it came
---@field coded_body? { [integer]: string, size: integer } the request's as it came, if it has a Content-Encoding
---@field is_http_1_0? boolean so there are no chunks, and the connection ends with the response
---@field on_abort? fun() the client left before the response had ended
---@field call? ServerCall
---@field headers Headers added to whatever head is sent
---@field cors? Headers likewise, for a page in a browser
---@field stream? boolean answer with an event stream even if there is only the response
---@field split? integer|integer[] write this many bytes at a time, or break at these offsets
---@field written integer
---@field begun? boolean
---@field closed? boolean
local Exchange = {}
Exchange.__index = Exchange

---@param connection Connection
---@param channel Channel
---@return Exchange
function Exchange.new(connection, channel)
  local fields = {
    connection = connection,
    channel = channel,
    headers = {},
    written = 0,
    stream = connection.server.stream,
  }
  return setmetatable(fields, Exchange)
end

---@param kind "head"|"data"|"raw"
---@param bytes string
function Exchange:record(kind, bytes)
  self.connection.server.recorder:bytes(
    kind,
    self.channel,
    "server",
    bytes,
    self.call and self.call.deliberate
  )
end

---@return number length of the next write
function Exchange:room()
  local split = self.split
  if type(split) ~= "table" then
    return split or math.maxinteger
  end
  for _, offset in ipairs(split) do
    if offset > self.written then
      return offset - self.written
    end
  end
  return math.maxinteger
end

---@param bytes string
function Exchange:put(bytes)
  local at = 1
  while at <= #bytes do
    local piece = bytes:sub(at, at - 1 + math.min(self:room(), #bytes))
    event_loop.write(self.connection.handle, piece)
    at, self.written = at + #piece, self.written + #piece
    if at <= #bytes then
      coroutines.pause(1)
    end
  end
end

---@return boolean
function Exchange:is_head()
  return self.channel.client.verb == "HEAD"
end

---A client's pool may use a connection again unless the response says that it ends, even if the request did.
---@return Headers? headers that say so, if the connection ends with this response
function Exchange:closing()
  local wanted = self.channel.client.headers.connection or ""
  return (self.is_http_1_0 or wanted:lower():find("close", 1, true)) and { Connection = "close" } or nil
end

---@return Headers? headers those of a response whose length is not known
function Exchange:open_ended()
  return not self.is_http_1_0 and { ["Transfer-Encoding"] = "chunked" } or nil
end

---@param bytes string a piece of such a response, or nothing for its end
---@return string framed
function Exchange:chunk(bytes)
  if self:is_head() then
    return ""
  end
  return self.is_http_1_0 and bytes or ("%x\r\n"):format(#bytes) .. bytes .. "\r\n"
end

---@param status integer
---@param ... Headers?
---@return string
function Exchange:head(status, ...)
  local lines = { ("HTTP/1.1 %d %s"):format(status, REASONS[status] or "Status") }
  for _, field in ipairs(headers.combine(self.cors, self:closing(), ...)) do
    lines[#lines + 1] = field.value and field.name .. ": " .. field.value or nil
  end
  local head = table.concat(lines, "\r\n") .. "\r\n\r\n"
  self.begun = true
  self:record("head", head)
  return head
end

---@param how string
---@return boolean was_open
function Exchange:conclude(how)
  if self.closed then
    return false
  end
  self.closed = true
  self.connection.server.recorder:ending(self.channel, "server", how, nil, self.call and self.call.deliberate)
  return true
end

---Sends a whole response.
---@param status integer
---@param extra? Headers
---@param body? string
function Exchange:respond(status, extra, body)
  if self.closed then
    return
  end
  body = body or ""
  local head = self:head(
    status,
    { ["Content-Length"] = (status ~= 204 or body ~= "") and tostring(#body) },
    extra,
    self.headers
  )
  body = self:is_head() and "" or body
  if body ~= "" then
    self:record("data", body)
  end
  self:conclude("clean")
  self:put(head .. body)
  self.connection:next_request()
end

---Begins a chunked response, by default an event stream.
---@param status? integer
---@param extra? Headers
function Exchange:begin(status, extra)
  if not self.begun and not self.closed then
    self:put(self:head(status or 200, {
      ["Content-Type"] = "text/event-stream",
      ["Cache-Control"] = "no-cache",
      ["X-Accel-Buffering"] = "no",
    }, self:open_ended(), extra, self.headers))
  end
end

---Sends part of the body, as one chunk.
---@param bytes string
function Exchange:write(bytes)
  self:begin()
  if not self.closed and bytes ~= "" then
    self:record("data", bytes)
    self:put(self:chunk(bytes))
  end
end

---Sends bytes with no framing. They are recorded, but not decoded.
---@param bytes string
function Exchange:raw(bytes)
  self:record("raw", bytes)
  self:put(bytes)
end

---Ends the body with its final chunk.
function Exchange:finish()
  self:begin()
  if self:conclude("clean") then
    self:put(self:chunk(""))
    self.connection:next_request()
  end
end

---Closes the connection, with no final chunk.
function Exchange:cut()
  if self:conclude("cut") then
    coroutines.close(self.connection.handle)
  end
end

function Exchange:reset()
  coroutines.pause(coroutines.scaled(PAUSE_BEFORE_RESET_MS))
  if self:conclude("reset") then
    coroutines.close(self.connection.handle, true)
  end
end

---@param text string one message
---@param delivery Delivery
function Exchange:deliver(text, delivery)
  local status = delivery.status or 200
  if delivery.is_last and not self.begun and not (self.stream and status == 200) then
    self:respond(status, { ["Content-Type"] = "application/json" }, text)
    return
  end
  self:write("event: message\ndata: " .. text .. "\n\n")
  if delivery.is_last then
    self:finish()
  end
end

return Exchange
