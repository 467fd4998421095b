-- The scripted client's stdio: a child process, and the calls that share its streams.
local Call = require("peers.client.call")
local TrafficLog = require("harness.lua.trace.traffic_log")
local coroutines = require("harness.lua.core.coroutines")
local errors = require("harness.lua.core.errors")
local event_loop = require("native.io")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

-- A process closes its output a moment before its exit status can be had.
local EXIT_GRACE_MS = 500
-- A process that has started answers the simplest request in this time, and one sent before it soon after.
local PROBE_MS, BACKLOG_MS = 1000, 200

---@class StdioLink
---@field client Client
---@field handle integer
---@field channel Channel
---@field calls table<Message, Call>
---@field sent Call[]
---@field is_inherited? boolean its process has served an earlier scenario
---@field has_answered boolean
---@field has_started? boolean it has written something other than a notification
---@field exit? Event
---@field ended? string
local StdioLink = {}
StdioLink.__index = StdioLink

---@param message Message
function StdioLink:route(message)
  if message.from == "client" then
    self.calls[message] = self.sent[#self.sent]
  end
  local call = self.calls[message.from == "client" and message or message.request or message.subscription]
  if call then
    call:receive(message)
  end
  if message.from == "server" then
    self.has_answered = self.has_answered or message.request ~= nil
    self.has_started = self.has_started or message.kind ~= "notification"
    self.client:receive(message)
  end
end

function StdioLink:end_calls()
  self.ended = "clean"
  for _, call in ipairs(self.sent) do
    call.ended = self.ended
  end
end

---@param event IoEvent
function StdioLink:on_io(event)
  local recorder = self.client.recorder
  if event.type == "data" then
    recorder:bytes("data", self.channel, "server", event.data)
  elseif event.type == "stderr" then
    recorder:stderr(event.data)
  elseif event.type == "exit" then
    self.exit = recorder:exit(event.number, self.channel)
  elseif event.type == "end" then
    coroutines.spawn(function()
      coroutines.wait(function()
        return self.exit
      end, coroutines.scaled(EXIT_GRACE_MS))
      recorder:ending(self.channel, "server", "clean")
      self:end_calls()
    end)
  end
end

---The process starts with the first message, which shows whether an inherited one will do.
---@param client Client
---@return StdioLink
function StdioLink.new(client)
  local kept = client.reuse and client.reuse.kept
  if kept and not client.fresh and protocol.is_modern(client.revision) then
    -- That process may still answer a subscription that was cancelled, so its ids are not used again.
    client.last_id = kept.last_id
  end
  return setmetatable({ client = client, calls = {}, sent = {}, has_answered = false }, StdioLink)
end

---@param handle integer
---@param opening? table members of the open event
function StdioLink:attach(handle, opening)
  self.handle, self.channel = handle, self.client.recorder:open("stdio", nil, opening)
  self.channel.on_message = function(message)
    self:route(message)
  end
  coroutines.watch(handle, function(event)
    self:on_io(event)
  end)
  if self.client.reuse then
    self.client.reuse.link = self
  end
end

---Starts a new process, unless there is one.
function StdioLink:start()
  local client = self.client
  if self.handle then
    return
  elseif client.reuse then
    client.reuse:discard()
  end
  local handle, cause = event_loop.spawn(client.command)
  if not handle then
    errors.raise({
      message = ("the server %s cannot be run: %s"):format(values.show(client.command[1]), cause),
    })
  end
  self:attach(assert(handle))
end

---@param is_in_session boolean
---@return boolean inherited whether an earlier scenario's process was taken over
function StdioLink:inherit(is_in_session)
  local client = self.client
  local kept = client.reuse and not client.fresh and client.reuse:claim(client, is_in_session)
  if kept then
    local session = is_in_session and { revision = kept.revision, capabilities = kept.capabilities } or nil
    self.is_inherited, self.has_answered = true, true
    client.last_id = is_in_session and kept.last_id or client.last_id
    self:attach(kept.handle, { partial = true, session = session })
  end
  return self.is_inherited or false
end

---@return number
function StdioLink:allowance()
  return not self.has_answered and self.client.startup_ms or self.client.timeout_ms
end

---Ends the scenario as not judged if the process is silent for being slow to start. One that answers a
---further request, and still not this one, has started and is to blame.
---@param call Call whose time has run out
function StdioLink:demand_started(call)
  local client, revision = self.client, self.client.known_revision
  if self.has_started or not revision then
    return
  end
  local envelope = protocol.is_modern(revision)
    and { [protocol.META.protocol_version] = revision, [protocol.META.client_capabilities] = {} }
  client:send(envelope and "server/discover" or "ping", {}, { meta = envelope, deliberate = true })
  local has_started = coroutines.wait(function()
    return self.has_started
  end, math.min(client.timeout_ms, coroutines.scaled(PROBE_MS)))
  local was_only_late = has_started
    and coroutines.wait(function()
      return call.messages[1]
    end, coroutines.scaled(BACKLOG_MS))
  if not has_started or was_only_late then
    local reason = ("a new process of the server answered nothing within %g s; a slow start needs --timeout"):format(
      call.timeout_ms / 1000
    )
    errors.raise({
      stop = { verdict = "not-exercised", reason = reason, control_failed = true, hung = call.sent.method },
    })
  end
end

---@param call Call
---@param bytes string
---@param deliberate? boolean
function StdioLink:write(call, bytes, deliberate)
  self:start()
  call.channel, call.ended = self.channel, self.ended
  table.insert(self.sent, call)
  self.client.recorder:bytes("data", self.channel, "client", bytes, deliberate)
  event_loop.write(self.handle, bytes)
end

---@param call Call
---@param outgoing Outgoing
function StdioLink:send(call, outgoing)
  -- A server may treat the first thing that it reads in a way of its own, so that is where a bent request goes.
  local has_envelope = values.get(call.sent.params, "_meta", protocol.META.protocol_version)
  local is_ordinary = not outgoing.deliberate or has_envelope and not call.bent
  if not self.handle and is_ordinary and protocol.is_modern(self.client.revision) then
    self:inherit(false)
  end
  self:write(call, outgoing.body .. "\n", outgoing.deliberate)
end

---@param call Call
---@param bytes string
function StdioLink:send_raw(call, bytes)
  self:write(call, bytes, true)
end

---@param call Call
function StdioLink:abort(call)
  self.client:notify("notifications/cancelled", { requestId = call.id }).is_background = call.is_background
end

---@return string
function StdioLink:describe_end()
  return "no response: the process " .. (self.exit and TrafficLog.exit(self.exit) or "closed its output")
end

---Writes requests in pieces, with a pause after each so that the server is likely to read it by itself.
---@param pieces string[]
---@return Call[] calls one for each request
function StdioLink:write_in_pieces(pieces)
  local calls, route = {}, self.channel.on_message --[[@as function]]
  self.channel.on_message = function(message)
    if message.from == "client" and message.kind == "request" then
      local call = Call.new(self.client, values.object(message.value))
      call.channel, calls[#calls + 1] = self.channel, call
      table.insert(self.sent, call)
    end
    route(message)
  end
  for _, piece in ipairs(pieces) do
    self.client.recorder:bytes("data", self.channel, "client", piece)
    event_loop.write(self.handle, piece)
    coroutines.pause(1)
  end
  self.channel.on_message = route
  return calls
end

---Closes the server's input, and goes on reading its output.
function StdioLink:end_input()
  self.client.recorder:ending(self.channel, "client", "clean")
  event_loop.shutdown(self.handle)
end

function StdioLink:close()
  if not self.handle then
    return
  end
  self.client.recorder:ending(self.channel, "client", "clean")
  coroutines.close(self.handle)
  self:end_calls()
end

return StdioLink
