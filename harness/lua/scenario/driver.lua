-- The harness's end of the driver protocol (docs/drivers.md).
local Command = require("harness.lua.scenario.driver_command")
local TrafficLog = require("harness.lua.trace.traffic_log")
local await_startup = require("harness.lua.trace.startup")
local coroutines = require("harness.lua.core.coroutines")
local errors = require("harness.lua.core.errors")
local event_loop = require("native.io")
local framing = require("native.framing")
local json = require("native.json")
local limits = require("harness.lua.core.limits")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local PROTOCOL = 1

-- A report wraps a message, and may spell it with more escapes.
local WRAPPING_DEPTH, WRAPPING_GROWTH = 4, 2

---@class Hello
---@field protocol integer
---@field name string
---@field version string
---@field revisions string[]
---@field transports ("http"|"stdio")[]
---@field features string[]

---What lets the next scenario's Lua state take over a running driver.
---@class KeptDriver
---@field handle integer
---@field hello Hello
---@field last_id integer

---@class ConnectOptions
---@field mode? string "auto", "legacy" or a revision to pin
---@field prior? table a discovery result
---@field capabilities? table
---@field answers? table<string, table> by the method of the input request
---@field headers? table<string, string>
---@field probe_timeout_ms? number
---@field transport? "sse"|false by default, "sse" for a server of that kind
---@field credentials? table for OAuth
---@field apply_defaults? boolean fill in a form's defaults
---@field watch? boolean keep the catalogue fresh
---@field manual? boolean its requests will be manual

---@class Driver
---@field t Context
---@field handle integer
---@field hello Hello
---@field last_id integer
---@field lines Reader
---@field size integer of its output in this scenario
---@field may_freeze? boolean the scenario gives the SDK work that can block the whole driver
---@field may_exit? boolean its end would be the SDK's crash, which the scenario reports
---@field exit? Event that end
---@field commands table<integer, Command>
---@field connections table<string, Command> those still open, by handle
local Driver = {}
Driver.__index = Driver

---@param format string
---@param ... any
local function broke(format, ...)
  errors.raise({ message = "the driver " .. format:format(...) })
end

---@param hello any
---@return Hello
local function checked_hello(hello)
  if hello.protocol == nil then
    broke(
      'must first announce itself, with {"protocol": %d, ...}, but wrote %s',
      PROTOCOL,
      values.show(hello)
    )
  elseif hello.protocol ~= PROTOCOL then
    broke("speaks driver protocol %s, and this mcpspar speaks %d", values.show(hello.protocol), PROTOCOL)
  end
  for _, key in ipairs({ "name", "version" }) do
    if type(hello[key]) ~= "string" then
      broke('announces no "%s" string', key)
    end
  end
  for _, key in ipairs({ "revisions", "transports", "features" }) do
    local strings = values.filter(values.array(hello[key]), function(item)
      return type(item) == "string" and (key ~= "transports" or item == "http" or item == "stdio")
    end)
    if not values.same(strings, hello[key]) then
      local wanted = key == "transports" and '"http" or "stdio"' or "strings"
      broke('announces "%s" as %s, and not as a list of %s', key, values.show(hello[key]), wanted)
    end
  end
  -- A client of both eras that cannot be told which to use finds that out by itself.
  local eras, modes =
    {}, values.filter(hello.features, function(feature)
      return feature:find("^mode%-")
    end)
  for _, revision in ipairs(values.filter(hello.revisions, protocol.is_known)) do
    eras[protocol.revision(revision).era] = true
  end
  hello.features[#hello.features + 1] = eras.modern and eras.legacy and not modes[1] and "mode-auto" or nil
  return hello
end

---@param size integer of a line, or of its start
local function demand_room(size)
  limits.demand("limit_message_bytes", size / WRAPPING_GROWTH, "half the size of a driver's line")
end

---@param line string
function Driver:read(line)
  demand_room(#line)
  local said, _, too_deep = json.decode(line, limits.get("limit_nesting") + WRAPPING_DEPTH)
  if too_deep then
    limits.refuse("limit_nesting", "the nesting of a driver's report")
  elseif not values.is_object(said) then
    broke("wrote a line that is not a JSON object (logs go to standard error): %s", values.clip(line))
  elseif not self.hello then
    self.hello = checked_hello(said)
    return
  elseif said.id == nil and said.event == nil then
    broke('wrote a line with neither the "id" of a command nor an "event": %s', values.clip(line))
  end
  -- What belongs to an earlier scenario finds no owner, and is only recorded.
  local event = self.t.recorder:record({ event = "report", message = said })
  local owner = self.commands[said.id] or self.connections[said.client]
  if owner and said.event then
    table.insert(owner.events, event)
  elseif owner and owner.id == said.id then
    owner:conclude(event)
  end
end

---@param command Command one that a crashed driver will never answer
function Driver:abandon(command)
  command.report = self.exit
  command.error = { message = "the client's process " .. TrafficLog.exit(self.exit) }
end

---@param event IoEvent
function Driver:on_io(event)
  if event.type == "stderr" then
    self.t.recorder:stderr(event.data)
  elseif event.type == "exit" and self.may_exit then
    self.exit, self.connections = self.t.recorder:exit(event.number), {}
    coroutines.close(self.handle)
    for _, command in pairs(self.commands) do
      if not command.report then
        self:abandon(command)
      end
    end
  elseif event.type == "exit" then
    local how = TrafficLog.exit(self.t.recorder:exit(event.number))
    local message = ("the driver %s%s"):format(how, self.hello and "" or " before it announced itself")
    errors.raise({ message = message, subject_lost = true })
  elseif event.type == "data" then
    self.size = self.size + #event.data
    limits.demand("limit_traffic_bytes", self.size, "the size of the driver's output")
    for _, line in ipairs(self.lines:feed(event.data)) do
      if line:find("%S") then
        self:read(line)
      end
    end
    demand_room(self.lines:held())
  end
end

---Starts the driver, or takes over the one that this worker already runs.
---@param t Context
---@return Driver
function Driver.start(t)
  local job = t.job
  local fields = { t = t, lines = framing.lines(), size = 0, last_id = 0, commands = {}, connections = {} }
  local self = setmetatable(values.merge(fields, job.kept), Driver)
  if not self.handle then
    local handle, cause = event_loop.spawn(job.command)
    if not handle then
      broke("%s cannot be run: %s", values.show(job.command[1]), cause)
    end
    self.handle = assert(handle)
  end
  coroutines.watch(self.handle, function(event)
    self:on_io(event)
  end)
  local announced = await_startup(t.recorder, function()
    return self.hello
  end, job.startup_ms)
  if not announced then
    broke("did not announce itself within %g s; see docs/drivers.md", job.startup_ms / 1000)
  end
  return self
end

---Sends a command without waiting for its outcome.
---@param fields table
---@return Command
function Driver:send(fields)
  self.last_id = self.last_id + 1
  local said = values.merge(fields, { id = self.last_id })
  local line = json.encode(said) .. "\n"
  local command = Command.new(self, self.t.recorder:record({ event = "command", message = said }))
  self.commands[command.id] = command
  if self.exit then
    self:abandon(command)
  else
    event_loop.write(self.handle, line)
  end
  return command
end

---@return Driver driver a new process, in place of one that has crashed
function Driver:restart()
  self.t.job.kept = nil
  return Driver.start(self.t)
end

---A call that never returns is the SDK's doing only if the driver itself still responds.
function Driver:demand_alive()
  if self.may_freeze then
    -- It could not close them, and is not used again.
    self.connections = {}
    return
  end
  local ping = self:send({ command = "ping" })
  local answered = coroutines.wait(function()
    return ping.report
  end, self.t.timeout_ms)
  if not answered then
    broke("stopped answering")
  end
end

---@return string
function Driver:default_mode()
  if not protocol.is_modern(self.t.revision) then
    return values.has(self.hello.features, "mode-legacy") and "legacy" or "auto"
  end
  return values.has(self.hello.features, "mode-auto") and "auto" or self.t.revision
end

---@param server Server
---@param options? ConnectOptions
---@return Command connection which has not been waited for
function Driver:begin_connecting(server, options)
  if not (values.get(server, "url") or values.get(server, "argv")) then
    error("connect takes a server from t:server()", 0)
  end
  local fields = values.merge(
    { mode = self:default_mode(), transport = server.sse and "sse" or nil },
    options,
    {
      command = options and options.watch and "watch" or "connect",
      client = "c" .. self.last_id + 1,
      url = server.url,
      argv = server.argv,
    }
  )
  fields.watch, fields.transport = nil, fields.transport or nil
  local connection = self:send(fields)
  self.connections[connection.client] = connection
  connection.server = server
  return connection
end

---@param server Server
---@param options? ConnectOptions
---@return Command connection
function Driver:connect(server, options)
  return self
    :begin_connecting(server, options)
    :wait(self.t.timeout_ms + (values.get(options, "probe_timeout_ms") or 0))
end

function Driver:close_all()
  for _, handle in ipairs(values.keys(self.connections)) do
    self.connections[handle]:close()
  end
end

---@return KeptDriver? kept nil if the driver is in no state to be used again
function Driver:keep()
  for _, command in pairs(self.commands) do
    if command.timed_out and not command.report then
      return nil
    end
  end
  return self.lines:held() == 0
      and not self.exit
      and { handle = self.handle, hello = self.hello, last_id = self.last_id }
    or nil
end

return Driver
