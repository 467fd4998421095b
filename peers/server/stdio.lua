-- The scripted server's end of stdio: through the relay that a client spawns, or on this process's
-- own streams.
local coroutines = require("harness.lua.core.coroutines")
local event_loop = require("native.io")

-- harness/io/relay.h describes the frames.
local FRAME = ">c1s4"
local FRAME_HEAD = 5

---The streams of one server process.
---@class Pipe
---@field server Receiver
---@field channel Channel
---@field handle integer
---@field relayed boolean
---@field closed? boolean
---@field lingers? boolean it does not exit when its input ends
---@field input_ended_at? number
---@field killed_at? number when the first signal came
---@field ignores_signals? boolean
local Pipe = {}
Pipe.__index = Pipe

---@param server Receiver
---@param handle integer
---@param relayed boolean
---@return Pipe
local function new_pipe(server, handle, relayed)
  local channel = server.recorder:open("stdio")
  local self = setmetatable({ server = server, channel = channel, handle = handle, relayed = relayed }, Pipe)
  channel.on_message = function(message)
    if message.from == "client" then
      server:receive(self, message)
    end
  end
  return self
end

---Writes any bytes to standard output.
---@param bytes string
---@param deliberate? boolean true unless given
function Pipe:write(bytes, deliberate)
  if not self.closed then
    self.server.recorder:bytes("data", self.channel, "server", bytes, deliberate ~= false)
    event_loop.write(self.handle, self.relayed and FRAME:pack("o", bytes) or bytes)
  end
end

---@param bytes string
function Pipe:stderr(bytes)
  if self.relayed then
    event_loop.write(self.handle, FRAME:pack("e", bytes))
  else
    io.stderr:write(bytes)
  end
end

---From now on, only SIGKILL ends the process.
function Pipe:ignore_signals()
  self.ignores_signals = self.relayed
  if self.relayed then
    event_loop.write(self.handle, FRAME:pack("k", ""))
  end
end

---@param status integer
function Pipe:exit(status)
  if self.closed then
    return
  end
  self.closed = true
  self.server.recorder:ending(self.channel, "server", "clean", nil, true)
  self.server.recorder:exit(status, self.channel)
  if self.relayed then
    event_loop.write(self.handle, FRAME:pack("x", tostring(status)))
  end
end

---@param text string one message
---@param delivery Delivery
function Pipe:deliver(text, delivery)
  self:write(text .. "\n", delivery.deliberate or false)
end

---@param kind string a frame's type
---@param payload string
function Pipe:take(kind, payload)
  local recorder = self.server.recorder
  if self.closed then
    return
  elseif kind == "i" then
    recorder:bytes("data", self.channel, "client", payload)
  elseif kind == "gone" then
    -- SIGKILL gives the relay no chance to report it.
    self.closed, self.killed_at = true, self.killed_at or event_loop.now()
  elseif kind == "s" and self.ignores_signals then
    self.killed_at = self.killed_at or event_loop.now()
    recorder:record({ event = "note", message = "the server ignores the signal " .. payload })
  elseif kind == "s" then
    self.closed, self.killed_at = true, event_loop.now()
    recorder:exit(-(math.tointeger(payload) or 0), self.channel)
  else
    self.input_ended_at = event_loop.now()
    recorder:ending(self.channel, "client", "clean")
    -- Queued behind the requests that came before the end, so that they are answered first.
    coroutines.spawn(function()
      if not self.lingers then
        self:exit(0)
      end
    end)
  end
end

---What reads a relay's frames. The last has the type "gone", and comes when the relay has.
---@alias RelayEnd { take: fun(self: any, kind: string, payload: string) }

---@param handle integer
---@param pipe RelayEnd
local function accept_relay(handle, pipe)
  local pending = ""
  coroutines.watch(handle, function(event)
    if event.type ~= "data" then
      pipe:take("gone", "")
      coroutines.close(handle)
      return
    end
    pending = pending .. event.data
    while #pending >= FRAME_HEAD and #pending >= FRAME_HEAD + (">I4"):unpack(pending, 2) do
      local kind, payload, rest = FRAME:unpack(pending)
      pending = pending:sub(rest)
      pipe:take(kind, payload)
    end
  end)
end

local stdio = {}

---@param relay integer
---@param kind string
---@param payload string
function stdio.send_frame(relay, kind, payload)
  event_loop.write(relay, FRAME:pack(kind, payload))
end

---@param open fun(relay: integer): RelayEnd
---@return integer port
function stdio.listen_for_frames(open)
  local listener, port = event_loop.listen(0, true)
  coroutines.watch(assert(listener, port), function(accepted)
    accept_relay(accepted.number, open(accepted.number))
  end)
  return port --[[@as integer]]
end

---@param server Receiver
---@return integer port
function stdio.listen_for_relay(server)
  return stdio.listen_for_frames(function(relay)
    return new_pipe(server, relay, true)
  end)
end

---@param server Receiver
---@return Pipe
function stdio.serve_own_streams(server)
  local pipe = new_pipe(server, assert(event_loop.stdio()), false)
  coroutines.watch(pipe.handle, function(event)
    pipe:take(event.type == "data" and "i" or "c", event.data)
  end)
  return pipe
end

return stdio
