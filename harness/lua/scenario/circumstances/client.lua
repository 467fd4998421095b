-- One play of a scenario that judges a client: it hands out the scripted servers and the driver's connections,
-- and puts them in their circumstances.
local ClientBackground = require("harness.lua.scenario.circumstances.client_background")
local Server = require("peers.server")
local inputs = require("harness.lua.mcp.inputs")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local OPENING = { initialize = true, ["notifications/initialized"] = true, ["server/discover"] = true }
-- What a server keeps when it is set up anew for a connection that stays.
local LASTING = { "id", "url", "argv", "sessions", "sse_streams" }

---@param t Context
---@return string? method of an input request that the client can answer by itself
local function easy_input(t)
  return protocol.is_modern(t.revision)
      and t:has("input-auto")
      and (t:has("roots") and inputs.ROOTS or t:has("elicitation") and inputs.ELICITATION)
    or nil
end

---@class PlayedConnection
---@field server Server
---@field options ConnectOptions
---@field command Command

---@class ClientPlay: Play
---@field t Context
---@field has table<string, true>
---@field previous? ClientPlay
---@field servers Server[]
---@field connections PlayedConnection[]
---@field backgrounds ClientBackground[]
---@field requests Command[] the scenario's
---@field is_hostile? boolean a rule was broken on purpose or a request cancelled, which may end the connection
local ClientPlay = {}
ClientPlay.__index = ClientPlay

ClientPlay.CIRCUMSTANCES = {
  { name = "used", words = "the second time on a connection" },
  {
    name = "streamed",
    words = "when answers come as event streams",
    applies = function(t)
      return t.transport == "http" and not protocol.revision(t.revision).http_sse
    end,
  },
  {
    name = "get-stream",
    words = "when the server's requests come on the GET stream",
    applies = function(t)
      return t.transport == "http"
        and not (protocol.is_modern(t.revision) or protocol.revision(t.revision).http_sse)
    end,
  },
  { name = "later-page", words = "when the tools are on a later page" },
  {
    name = "retry",
    words = "on the retry of a request",
    excludes = "used",
    applies = function(t, first)
      ---@cast first ClientPlay
      return easy_input(t) and first:may_be_asked()
    end,
  },
  {
    name = "subscribed",
    words = "beside an open subscription",
    applies = function(t)
      return protocol.is_modern(t.revision) and t:has("listen")
    end,
  },
  { name = "overlapping", words = "while another request is under way" },
  { name = "second-client", words = "beside a connection to a second server" },
  { name = "after-error", words = "after an error" },
  {
    name = "after-cancellation",
    words = "after a cancellation",
    applies = function(t)
      return t:has("cancel")
    end,
  },
}

---@param t Context
---@param has table<string, true>
---@param previous? ClientPlay
---@return ClientPlay
function ClientPlay.new(t, has, previous)
  local fields =
    { t = t, has = has, previous = previous, servers = {}, connections = {}, backgrounds = {}, requests = {} }
  local self = setmetatable(fields, ClientPlay)
  ---@diagnostic disable-next-line: duplicate-set-field
  function t.server(_, options)
    ---@diagnostic disable-next-line: duplicate-set-field
    function t.subject.connect(_, server, connect_options)
      return self:connect(server, connect_options or {})
    end
    return self:server(options)
  end
  ---@diagnostic disable-next-line: duplicate-set-field
  function t.arrived(_, call)
    return self:arrived(call)
  end
  return self
end

---@param call ServerCall
---@return boolean
local function is_odd_opening(call)
  return OPENING[call.method] and call.id ~= nil and not values.get(call.message, "response", "result")
end

---Scenarios that are about getting connected have their own variety, and no connection to put anything on.
---@return boolean
function ClientPlay:can_be_repeated()
  return self.requests[1] ~= nil
    and not values.filter(self.connections, function(connection)
      local options = connection.options
      local is_special = options.credentials or options.watch or options.prior
      return is_special
        or not connection.command.ok
        or values.filter(connection.server.calls, is_odd_opening)[1]
    end)[1]
end

---@return boolean whether it made a request that an input round could be put before, and chose no capabilities
function ClientPlay:may_be_asked()
  local has_own = values.filter(self.connections, function(connection)
    return connection.options.capabilities or connection.server.era ~= "modern"
  end)[1]
  return not has_own
    and values.filter(self.requests, function(request)
        return protocol.NAMED_BY[request.sent.message.method]
      end)[1]
      ~= nil
end

---@param server Server
---@return PlayedConnection? connection the only one to that server, if it is still open
function ClientPlay:connection_to(server)
  local found = values.filter(self.connections, function(connection)
    return connection.server == server
  end)
  return #found == 1 and self.t.subject.connections[found[1].command.client] and found[1] or nil
end

---@param options? ServerOptions
---@return Server
function ClientPlay:server(options)
  local t, previous = self.t, self.has.used and self.previous
  local server = previous and previous.servers[#self.servers + 1]
  if previous and server and previous:connection_to(server) then
    local anew = Server.new(t.recorder, t:server_options(options))
    for _, key in ipairs(LASTING) do
      anew[key] = server[key]
    end
    anew.calls = values.filter(server.calls, function(call)
      return OPENING[call.method] or not (call.message or call.headers["last-event-id"])
    end)
    for key in pairs(values.merge(server, anew)) do
      server[key] = anew[key]
    end
  else
    server = getmetatable(t).server(t, options)
  end
  table.insert(self.servers, server)
  return server
end

---@param server Server
---@param options ConnectOptions
---@return Command? connection the previous play's, if it still works
function ClientPlay:used_connection(server, options)
  local previous = self.has.used and self.previous
  local used = previous and not self:connection_to(server) and previous:connection_to(server)
  if not (previous and used and values.same(used.options, options)) then
    return nil
  end
  used.command.follow = nil
  local background = ClientBackground.new(self.t, server, used.command, self.has)
  if previous.is_hostile and not background:is_alive() then
    used.command:close()
    server.calls = {}
    return nil
  end
  return used.command
end

---@param server Server
---@param options ConnectOptions
---@return Command
function ClientPlay:connect(server, options)
  local t, method = self.t, self.has.retry and easy_input(self.t)
  local answering = method
      and {
        capabilities = { [protocol.INPUT_CAPABILITY[method]] = {} },
        answers = { [method] = inputs.ANSWERS[method] },
      }
    or nil
  local connection = self:used_connection(server, options)
    or getmetatable(t.subject).connect(t.subject, server, values.merge(answering, options))
  local is_only = not values.filter(self.connections, function(other)
    return other.server == server and t.subject.connections[other.command.client]
  end)[1]
  table.insert(self.connections, { server = server, options = options, command = connection })

  local background
  if self.previous and connection.ok and is_only then
    background = ClientBackground.new(t, server, connection, self.has)
    table.insert(self.backgrounds, background)
    background:set_up(method or nil)
    connection.events = {}
  end
  self:intercept(connection, background)
  return connection
end

---@param connection Command
---@param background? ClientBackground
function ClientPlay:intercept(connection, background)
  ---@diagnostic disable-next-line: duplicate-set-field
  function connection.follow(_, fields)
    if background then
      background:precede(fields)
    end
    local command = getmetatable(connection).follow(connection, fields)
    table.insert(self.requests, command)
    if background then
      background:watch(command)
    end
    return command
  end
end

---@param call? ServerCall
---@return ServerCall
function ClientPlay:arrived(call)
  for _, background in ipairs(self.backgrounds) do
    if background.has_cached and not call then
      self.t:skip("the client had kept an earlier result")
    end
  end
  return getmetatable(self.t).arrived(self.t, call)
end

---@param call ServerCall
---@return boolean
local function is_hostile(call)
  return call.deliberate == true and not call.is_background
end

function ClientPlay:finish()
  local t = self.t
  for _, server in ipairs(self.servers) do
    self.is_hostile = self.is_hostile or values.filter(server.calls, is_hostile)[1] ~= nil
  end
  -- A cancellation that races its response ends some clients' sessions now and then, which one scenario is to report.
  for _, command in pairs(t.subject.commands) do
    self.is_hostile = self.is_hostile
      or values.has(self.requests, t.subject.commands[command.sent.message.target])
  end
  for _, background in ipairs(self.backgrounds) do
    background:finish(self.is_hostile)
  end
  for _, connection in ipairs(self.connections) do
    local command = connection.command
    local is_busy = values.filter(self.requests, function(request)
      return request.client == command.client
        and (not request.report or request.sent.message.command == "listen")
    end)[1]
    -- The others may be used again.
    if is_busy and t.subject.connections[command.client] then
      command:close()
    end
  end
end

function ClientPlay:close()
  self.t.subject:close_all()
end

---@param first ClientPlay
---@return Setback?
function ClientPlay:setback(first)
  for i, request in ipairs(not (first.is_hostile or self.is_hostile) and self.requests or {}) do
    local method, earlier = request.sent.message.method, first.requests[i]
    if not earlier or earlier.sent.message.method ~= method then
      break
    elseif earlier.ok and request.error ~= nil and not request.sent.message.timeout_ms then
      return { outcome = request, what = method or "listen", id = ClientBackground.REACHES_CALLER }
    end
  end
end

return ClientPlay
