-- The `t` of a served scenario. There is one address for every server that the scenario makes, a
-- person in place of the driver, and no wait runs out before the session ends.
local Capture = require("harness.lua.commands.capture")
local Context = require("harness.lua.scenario.context")
local Driverless = require("harness.lua.scenario.driverless")
local ManualDriver = require("harness.lua.commands.serve.manual_driver")
local Server = require("peers.server")
local coroutines = require("harness.lua.core.coroutines")
local http = require("peers.server.http")
local protocol = require("harness.lua.mcp.protocol")
local stdio = require("peers.server.stdio")

local FOREVER_MS = 1e12

---@class ServeContext: Driverless, Receiver
---@field capture Capture
---@field current? Server
---@field armed? Server takes over when a client next begins
---@field begins_with_call? boolean a tool call or the like counts as beginning, with no connect before it
---@field sessions table legacy sessions, which outlast a round
---@field sse_streams table likewise
---@field made Server[] in this round
---@field pipe? Pipe
---@field is_over? boolean
---@field mistake? string
local ServeContext = setmetatable({}, Driverless)
ServeContext.__index = ServeContext

---@param capture Capture
---@return ServeContext
function ServeContext.new(capture)
  local start = capture.start
  local self = Context.new(capture.job, capture.recorder, assert(start.revision), start.transport)
  ---@cast self ServeContext
  setmetatable(self, ServeContext)
  self.capture, self.id, self.served, self.timeout_ms = capture, capture.recorder:new_id(), true, FOREVER_MS
  self.by_hand = true
  self.sessions, self.sse_streams, self.passes, self.made = {}, {}, {}, {}
  self.subject = ManualDriver.new(self) --[[@as Driver]]
  local has_signal = Capture.watch_signals()
  coroutines.spawn(function()
    self.is_over = coroutines.wait(function()
      return has_signal() or (self.pipe and self.pipe.closed)
    end)
    coroutines.expire()
  end)
  return self
end

function ServeContext:listen()
  if self.transport == "stdio" then
    self.pipe = stdio.serve_own_streams(self)
    return
  end
  local ok, port = pcall(http.listen, self, self.job.port)
  if not ok then
    self.mistake = tostring(port)
    error(port, 0)
  end
  self.capture:publish_url(("http://127.0.0.1:%d/mcp"):format(port))
end

---@param options? ServerOptions
---@return Server
function ServeContext:server(options)
  local server = Server.new(self.recorder, self:server_options(options))
  server.sessions, server.sse_streams = self.sessions, self.sse_streams
  table.insert(self.made, server)
  if not self.current then
    self.current, self.refusing = server, server.refusing
    self:listen()
  end
  return server
end

---A client that goes on after its round must not be taken for one that began badly.
---@param message? Message
---@return boolean
function ServeContext:is_beginning(message)
  local method = message and message.method
  local is_call = protocol.NAMED_BY[method] ~= nil or method == "subscriptions/listen"
  return method == "server/discover" or method == "initialize" or (self.begins_with_call == true and is_call)
end

---@param responder Exchange|Pipe
---@param message? Message
function ServeContext:receive(responder, message)
  if self.armed and self:is_beginning(message) then
    self.current, self.armed = self.armed, nil
  end
  local server = assert(self.current)
  if self.transport == "http" then
    (responder --[[@as Exchange]]).stream = server.stream
  end
  server:receive(responder, message)
end

---@param feature string
---@return boolean
function ServeContext:has(feature)
  return feature ~= "http-sse" or protocol.revision(self.revision).http_sse == true
end

---@return boolean had_client whether the scenario awaited a client, and one came
function ServeContext:end_round()
  self:record_passes()
  local had_client = false
  for _, server in ipairs(self.made) do
    had_client = had_client or server.calls[1] ~= nil
    server.is_forgetful = true
  end
  self.made = {}
  return had_client
end

function ServeContext:wait_until_over()
  assert(self.current, "the scenario makes no server")
  coroutines.wait(function()
    return self.is_over
  end)
end

return ServeContext
