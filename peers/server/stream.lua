-- An event stream of a legacy session that outlives its connection: its events have ids, and a GET
-- with Last-Event-ID takes it up again.
local protocol = require("harness.lua.mcp.protocol")

---@class Stream
---@field session Session
---@field name string
---@field exchange Exchange its latest connection
---@field channel Channel the exchange that began it
---@field events string[] as they were written
---@field has_opaque_ids? boolean they are not in order, nor safe in a URL
---@field omits_spaces? boolean after the colon of each field
---@field is_complete? boolean its response is among the events
---@field closed? boolean never, since what it cannot send now it keeps
local Stream = {}
Stream.__index = Stream

---@param session Session
---@param exchange Exchange
---@return Stream
function Stream.new(session, exchange)
  local name = "s" .. session.server.recorder:new_id()
  local fields =
    { session = session, name = name, exchange = exchange, channel = exchange.channel, events = {} }
  return setmetatable(fields, Stream)
end

---@param position integer
---@return string
function Stream:event_id(position)
  if self.has_opaque_ids then
    return ("%s:A/b+%%41= %d"):format(self.name, 1000 - position)
  end
  return ("%s-%d"):format(self.name, position)
end

---@param fields string an event's lines, but for its id
function Stream:emit(fields)
  local position = #self.events + 1
  local id = self:event_id(position)
  local event = ("id: %s\n%s\n"):format(id, fields)
  self.events[position] = self.omits_spaces and event:gsub("%f[^\0\n](%a+:) ", "%1") or event
  self.session.cursors[id] = { stream = self, position = position }
  self.exchange:write(self.events[position])
end

---Gives the client an id to come back with, before there is any message.
function Stream:prime()
  if not self.events[1] and protocol.revision(self.session.revision).stream_polling then
    self:emit("data: \n")
  end
end

---@param text string one message
---@param delivery Delivery
function Stream:deliver(text, delivery)
  local exchange = self.exchange
  local is_whole_answer = delivery.is_last and not exchange.begun
  if is_whole_answer and not (exchange.stream and (delivery.status or 200) == 200) then
    return exchange:deliver(text, delivery)
  end
  self:prime()
  self:emit("event: message\ndata: " .. text .. "\n")
  if delivery.is_last then
    self.is_complete = true
    self.exchange:finish()
  end
end

---Closes the connection and not the stream, for the client to come back after a while.
---@param retry_ms integer
function Stream:suspend(retry_ms)
  self:emit(("retry: %d\ndata: \n"):format(retry_ms))
  self.exchange:finish()
end

---@param exchange Exchange
---@param position integer of the last event that the client got
function Stream:resume(exchange, position)
  self.exchange:finish()
  self.exchange = exchange
  exchange:write(table.concat(self.events, "", position + 1))
  if self.is_complete then
    exchange:finish()
  end
end

return Stream
