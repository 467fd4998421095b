-- The one address at which a person connects a host again and again. Each new connection goes to the
-- server that is waiting for one, and ends the connection before it as the exit of a program would.
local coroutines = require("harness.lua.core.coroutines")
local event_loop = require("native.io")
local http = require("peers.server.http")
local values = require("harness.lua.core.values")

-- A client that was refused may begin again by itself, but not later or more often than this.
local OWN_RETRY_MS, MOST_OWN_RETRIES = 1000, 2

---@class Address: Receiver
---@field url string
---@field opening? string the method with which the host first began
---@field current? { server: Server, process: Process }
---@field next? { server: Server, process: Process }
---@field requests Message[] of the current connection
---@field heard_at number
---@field waiting { [1]: Exchange, [2]: Message? }[] for a server
---@field sessions table legacy ones, which outlast their server
local Address = {}
Address.__index = Address

---@param recorder Recorder
---@param port integer
---@return Address
function Address.listen(recorder, port)
  local fields =
    { recorder = recorder, id = recorder:new_id(), requests = {}, heard_at = 0, waiting = {}, sessions = {} }
  local self = setmetatable(fields, Address)
  self.url = ("http://127.0.0.1:%d/mcp"):format(http.listen(self, port))
  return self
end

---@param self Address
---@param message? Message
---@return boolean
local function is_beginning(self, message)
  local method = message and message.kind == "request" and message.params.cursor == nil and message.method
  if not values.has({ "server/discover", "initialize", self.opening }, method) then
    return false
  end
  local latest, alike =
    self.requests[#self.requests], values.filter(self.requests, function(request)
      return request.method == method
    end)
  local may_be_own = latest
    and (not values.get(latest, "response", "result") or method ~= self.opening and not alike[1])
  return not may_be_own or #alike > MOST_OWN_RETRIES or event_loop.now() - self.heard_at > OWN_RETRY_MS
end

---@param self Address
local function hand_on(self)
  local waiting = self.waiting
  self.current, self.next, self.requests, self.waiting = self.next, nil, {}, {}
  for _, request in ipairs(waiting) do
    self.requests[#self.requests + 1] = values.get(request[2], "kind") == "request" and request[2] or nil
    request[1].stream = self.current.server.stream
    self.current.server:receive(request[1], request[2])
  end
end

---@param exchange Exchange
---@param message? Message
function Address:receive(exchange, message)
  local current = self.current
  self.opening = self.opening or message and message.method
  if not current or self.waiting[1] or is_beginning(self, message) then
    table.insert(self.waiting, { exchange, message })
    if current and not current.process.exit then
      local event = self.recorder:record({ event = "note", message = "the host connects again" })
      current.process.exit = values.merge(event, { status = 0 })
    end
  else
    self.requests[#self.requests + 1] = message and message.kind == "request" and message or nil
    exchange.stream = current.server.stream
    current.server:receive(exchange, message)
  end
  self.heard_at = event_loop.now()
  if self.waiting[1] and self.next then
    hand_on(self)
  end
end

---Gives the server the next connection. A scenario that ends without waiting for anything uses none up.
---@param server Server
---@param on_waiting fun() called unless the scenario ends so
---@return Process
function Address:offer(server, on_waiting)
  local offered = { server = server, process = {} }
  server.sessions, self.next = self.sessions, offered
  function offered.process.stop()
    self.next = self.next ~= offered and self.next or nil
  end
  coroutines.spawn(function()
    if self.next == offered then
      on_waiting()
    end
    if self.next == offered and self.waiting[1] then
      hand_on(self)
    end
  end)
  return offered.process
end

return Address
