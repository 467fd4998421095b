-- Records what happens in a scenario run. Each event goes to the transcript, and from there to the
-- decoder, the judge and the traffic log; nothing reaches them any other way.
local Decoder = require("harness.lua.trace.decoder")
local Redactor = require("harness.lua.trace.redactor")
local TrafficLog = require("harness.lua.trace.traffic_log")
local bounds = require("native.bounds")
local event_loop = require("native.io")
local host = require("native.host")
local limits = require("harness.lua.core.limits")
local values = require("harness.lua.core.values")

-- Masking is costly, and only a transcript or -v shows these.
local NEVER_EVIDENCE = { start = true, open = true, data = true, check = true }

---A line of a transcript; docs/formats.md lists the kinds.
---@class Event
---@field event string
---@field [string] any

---@alias HeldPieces { [integer]: string, size: integer }

---@class RecorderOptions
---@field revision? string the run's; traffic that is not scripted has none
---@field judge? Judge|UnscriptedFilter
---@field verbose? boolean
---@field stream? file* where the traffic is shown as it happens
---@field headers? string[]
---@field keep_secrets? boolean
---@field on_message? fun(message: Message)
---@field endless? boolean lifts the limits on events and traffic, for what outlives scenarios
---@field whole_lines? boolean records data a line at a time, so that no credential is cut in two

---@class Recorder: DecoderSink
---@field decoder Decoder
---@field judge? Judge|UnscriptedFilter
---@field on_message? fun(message: Message)
---@field unfinished? table<Side, HeldPieces> data that awaits the end of its line
---@field traffic_log TrafficLog
---@field redactor Redactor
---@field began number
---@field seq integer
---@field last_id integer
---@field endless? boolean
---@field most_events number
---@field most_bytes number
---@field count integer of events and messages
---@field size integer of the traffic
---@field stderr_size integer
---@field output string the end of the subject's standard error
---@field installing? boolean the subject has asked for time to install itself
---@field connection_lost? boolean
local Recorder = {}
Recorder.__index = Recorder

---@param options RecorderOptions
---@return Recorder
function Recorder.new(options)
  local self = setmetatable({
    judge = options.judge,
    on_message = options.on_message,
    traffic_log = TrafficLog.new(options.verbose, options.stream),
    redactor = Redactor.new(options.headers, options.keep_secrets),
    unfinished = options.whole_lines and setmetatable({}, { __mode = "k" }) or nil,
    began = event_loop.now(),
    seq = 0,
    last_id = 0,
    endless = options.endless,
    most_events = limits.get("limit_events"),
    most_bytes = limits.get("limit_traffic_bytes"),
    count = 0,
    size = 0,
    stderr_size = 0,
    output = "",
  }, Recorder)
  self.decoder = Decoder.new(options.revision, self)
  return self
end

---@param self Recorder
---@param size integer
local function use_room(self, size)
  self.count, self.size = self.count + 1, self.size + size
  if self.count > self.most_events then
    limits.refuse("limit_events", "the number of events and messages")
  elseif self.size > self.most_bytes then
    limits.refuse("limit_traffic_bytes", "the size of the traffic")
  end
end

---@param event Event
---@param bytes? string
---@return Event
function Recorder:record(event, bytes)
  self.seq = self.seq + 1
  event.seq, event.ms = self.seq, math.floor((event_loop.now() - self.began) * 100) / 100
  return self:take(event, bytes)
end

---Takes an event that has its number and time, as one from a recording has.
---@param event Event
---@param bytes? string
---@return Event
function Recorder:take(event, bytes)
  local kind, written = event.event, nil
  if kind == "head" then
    limits.demand("limit_head_bytes", #(bytes or ""), "the size of an HTTP head")
  elseif kind == "end" and event.how == "overlong" then
    limits.refuse_overlong_head()
  end
  if not self.endless and kind ~= "finish" then
    use_room(self, bytes and #bytes or 0)
  end
  local is_evidence = not NEVER_EVIDENCE[kind] and (kind ~= "end" or event.how ~= "clean")
  if is_evidence or self.traffic_log.verbose or host.has_transcript() then
    local scrub = kind == "head" and Redactor.scrub_head or Redactor.scrub
    written = bytes and scrub(self.redactor, bytes)
    local has_no_text = bytes or kind == "open" or kind == "end" and not event.detail
    local shown = has_no_text and event or self.redactor:scrub(event)
    host.append(shown, written)
    self.traffic_log:event(shown, written)
  end
  self.decoder:feed(event, bytes, written)
  if self.judge then
    self.judge:event(event)
  end
  return event
end

---@param fields table what the transcript is of
function Recorder:start(fields)
  fields.event, fields.time = "start", os.date("!%Y-%m-%dT%H:%M:%SZ")
  self:record(fields)
end

---@return integer id for a channel or a peer
function Recorder:new_id()
  self.last_id = self.last_id + 1
  return self.last_id
end

---@param transport "http"|"stdio"
---@param peer? integer HTTP exchanges with the same peer are one conversation
---@param more? { aside?: boolean, partial?: boolean, session?: table } members of the event
---@return Channel
function Recorder:open(transport, peer, more)
  local id = self:new_id()
  local partial = transport == "http" and not peer or nil
  local event = { event = "open", channel = id, transport = transport, peer = peer, partial = partial }
  self:record(more and values.merge(event, more) or event)
  return self.decoder.channels[id]
end

---@param unfinished table<Side, HeldPieces>
---@param side Side
---@param bytes string
---@return string lines what is complete, with what was held back before
local function finished_lines(unfinished, side, bytes)
  local pieces = unfinished[side] or { size = 0 }
  pieces.size = pieces.size + #bytes
  local is_too_long = pieces.size > limits.get("limit_message_bytes")
  local from_end = bytes:reverse():find("[\r\n]") or (is_too_long and 1)
  if not from_end then
    pieces[#pieces + 1] = bytes
    unfinished[side] = pieces
    return ""
  end
  unfinished[side] = from_end > 1 and { bytes:sub(1 - from_end), size = from_end - 1 } or nil
  return table.concat(pieces) .. bytes:sub(1, -from_end)
end

---@param kind "head"|"data"|"raw"
---@param channel Channel
---@param from Role
---@param bytes string
---@param deliberate? boolean
function Recorder:bytes(kind, channel, from, bytes, deliberate)
  if kind == "data" and self.unfinished and not deliberate then
    bytes = finished_lines(self.unfinished, channel[from], bytes)
  end
  if bytes ~= "" then
    self:record({ event = kind, channel = channel.id, from = from, deliberate = deliberate or nil }, bytes)
  end
end

---@param channel Channel
---@param from Role
---@param how string
---@param detail? string
---@param deliberate? boolean
function Recorder:ending(channel, from, how, detail, deliberate)
  local held = self.unfinished and self.unfinished[channel[from]]
  if held then
    self.unfinished[channel[from]] = nil
    self:record({ event = "data", channel = channel.id, from = from }, table.concat(held))
  end
  if not channel[from].ended then
    channel[from].ended = how
    self:record({
      event = "end",
      channel = channel.id,
      from = from,
      how = how,
      detail = detail ~= "" and detail or nil,
      deliberate = deliberate or nil,
    })
  end
end

---@param bytes string
function Recorder:stderr(bytes)
  local output = self.output .. bytes
  self.installing = self.installing or output:find(bounds.INSTALL_MARK, 1, true) ~= nil
  self.output = output:sub(-bounds.OUTPUT_KEPT)
  local room = limits.get("limit_stderr_bytes") - self.stderr_size
  self.stderr_size = self.stderr_size + #bytes
  if #bytes <= room then
    self:record({ event = "stderr" }, bytes)
  elseif room >= 0 then
    self:record({ event = "note", message = "further standard error is left out; see limit_stderr_bytes" })
  end
end

---@param status integer negative for a signal
---@param channel? Channel
---@return Event
function Recorder:exit(status, channel)
  return self:record({
    event = "exit",
    channel = channel and channel.id,
    status = status >= 0 and status or nil,
    signal = status < 0 and -status or nil,
  })
end

---@param message Message
function Recorder:message(message)
  if not self.endless then
    use_room(self, 0)
  end
  limits.demand("limit_message_bytes", #message.raw, "the size of a message")
  self.traffic_log:message(message, self.redactor)
  if self.on_message then
    self.on_message(message)
  end
  if self.judge then
    self.judge:message(message)
  end
end

---@param channel Channel
function Recorder:http_request(channel)
  if self.judge then
    self.judge:http_request(channel)
  end
end

---@param channel Channel
function Recorder:http_response(channel)
  if self.judge then
    self.judge:http_response(channel)
  end
end

---@param request Message
---@param why string
---@param event Event
function Recorder:unanswered(request, why, event)
  if self.judge then
    self.judge:unanswered(request, why, event)
  end
end

return Recorder
