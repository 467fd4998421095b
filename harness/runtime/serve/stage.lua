-- The `t` of a served scenario. There is one address for every server that the scenario makes, a
-- guide in place of the driver, and no wait runs out before the session ends.
local Context = require("harness.runtime.context")
local Guide = require("harness.runtime.serve.guide")
local Hearing = require("harness.runtime.hearing")
local Server = require("peers.server")
local Tentative = require("harness.runtime.tentative")
local http = require("peers.server.http")
local protocol = require("peers.protocol")
local stdio = require("peers.server.stdio")
local tasks = require("harness.runtime.tasks")

local FOREVER_MS = 1e12

---@class Stage: Tentative, Receiver
---@field hearing Hearing
---@field current? Server
---@field armed? Server takes over when a client next begins
---@field begins_with_call? boolean a tool call or the like counts as beginning, with no connect before it
---@field sessions table legacy sessions, which outlast a round
---@field sse_streams table likewise
---@field made Server[] in this round
---@field pipe? Pipe
---@field is_over? boolean
---@field mistake? string
local Stage = setmetatable({}, Tentative)
Stage.__index = Stage

---@param hearing Hearing
---@return Stage
function Stage.new(hearing)
  local start = hearing.start
  local self = Context.new(hearing.job, hearing.tape, assert(start.revision), start.transport) --[[@as Stage]]
  setmetatable(self, Stage)
  self.hearing, self.id, self.served, self.timeout_ms = hearing, hearing.tape:new_id(), true, FOREVER_MS
  self.sessions, self.sse_streams, self.passes, self.made = {}, {}, {}, {}
  self.subject = Guide.new(self) --[[@as Driver]]
  local has_signal = Hearing.watch_signals()
  tasks.spawn(function()
    self.is_over = tasks.wait(function()
      return has_signal() or (self.pipe and self.pipe.closed)
    end)
    tasks.expire()
  end)
  return self
end

function Stage:open_door()
  if self.transport == "stdio" then
    self.pipe = stdio.serve_own_streams(self)
    return
  end
  local ok, port = pcall(http.listen, self, self.job.port)
  if not ok then
    self.mistake = tostring(port)
    error(port, 0)
  end
  self.hearing:publish_url(("http://127.0.0.1:%d/mcp"):format(port))
end

---@param options? ServerOptions
---@return Server
function Stage:server(options)
  local server = Server.new(self.tape, self:server_options(options))
  server.sessions, server.sse_streams = self.sessions, self.sse_streams
  table.insert(self.made, server)
  if not self.current then
    self.current, self.refusing = server, server.refusing
    self:open_door()
  end
  return server
end

---A client that goes on after its round must not be taken for one that began badly.
---@param message? Message
---@return boolean
function Stage:is_beginning(message)
  local method = message and message.method
  local is_call = protocol.NAMED_BY[method] ~= nil or method == "subscriptions/listen"
  return method == "server/discover" or method == "initialize" or (self.begins_with_call == true and is_call)
end

---@param responder Exchange|Pipe
---@param message? Message
function Stage:receive(responder, message)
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
function Stage:has(feature)
  return feature ~= "http-sse" or self.revision == "2024-11-05"
end

---@return boolean had_client whether the scenario awaited a client, and one came
function Stage:end_round()
  self:record_passes()
  local had_client = false
  for _, server in ipairs(self.made) do
    had_client = had_client or server.calls[1] ~= nil
    server.is_forgetful = true
  end
  self.made = {}
  return had_client
end

function Stage:wait_until_over()
  assert(self.current, "the scenario makes no server")
  tasks.wait(function()
    return self.is_over
  end)
end

return Stage
