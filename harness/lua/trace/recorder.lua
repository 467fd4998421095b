-- Records what happens in a scenario run. Each event goes to the transcript, and from there to the
-- decoder, the judge and the traffic log; nothing reaches them any other way.
local Decoder = require("harness.lua.trace.decoder")
local HeldLines = require("harness.lua.trace.held_lines")
local Redactor = require("harness.lua.trace.redactor")
local StderrLog = require("harness.lua.trace.stderr_log")
local TrafficLog = require("harness.lua.trace.traffic_log")
local bounds = require("native.bounds")
local event_loop = require("native.io")
local host = require("native.host")
local limits = require("harness.lua.core.limits")
local values = require("harness.lua.core.values")

-- Masking is costly, and only a transcript or -v shows these.
local NEVER_EVIDENCE = { start = true, open = true, data = true, check = true, unmasked = true }

---A line of a transcript; docs/formats.md lists the kinds.
---@class Event
---@field event string
---@field [string] any

---@class RecorderOptions
---@field revision? string the run's; traffic that is not scripted has none
---@field judge? Judge|UnscriptedFilter
---@field verbose? boolean
---@field stream? file* where the traffic is shown as it happens
---@field job? Job whose credentials are to be masked
---@field hides_content? boolean what resources and prompts hold is masked too
---@field on_message? fun(message: Message)
---@field endless? boolean lifts the limits on events and traffic, for what outlives scenarios

---@class Recorder: DecoderSink
---@field decoder Decoder
---@field judge? Judge|UnscriptedFilter
---@field on_message? fun(message: Message)
---@field observer? { message: fun(self: any, message: Message), http_response: fun(self: any, channel: Channel) }
---@field held HeldLines
---@field unwritten? Event the latest, of which all is held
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
---@field stderr_log StderrLog
---@field has_crashed? boolean a process of the subject has exited in failure
---@field installing? boolean the subject has asked for time to install itself
---@field is_server_shared? boolean the server under test also serves other scenario runs
---@field connection_lost? boolean that server may have died
---@field notices? string[] the notes that are for the user
local Recorder = {}
Recorder.__index = Recorder

---@param options RecorderOptions
---@return Recorder
function Recorder.new(options)
  local self = setmetatable({
    judge = options.judge,
    on_message = options.on_message,
    traffic_log = TrafficLog.new(options.verbose, options.stream),
    redactor = Redactor.for_job(options.job, options.hides_content),
    held = HeldLines.new(),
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
    is_server_shared = options.job and options.job.role == "server",
    stderr_log = StderrLog.new(options.job and options.job.role),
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

---@param self Recorder
---@param event Event
local function number(self, event)
  self.seq = self.seq + 1
  event.seq, event.ms = self.seq, math.floor((event_loop.now() - self.began) * 100) / 100
end

---Every event that is written or shown passes through here.
---@param self Recorder
---@param event Event
---@param bytes? string
---@return string? written the bytes without credentials
local function write(self, event, bytes)
  local kind = event.event
  local written = bytes and (kind == "head" and Redactor.scrub_head or Redactor.scrub)(self.redactor, bytes)
  local has_no_text = bytes or kind == "open" or kind == "end" and not event.detail
  local shown = has_no_text and event or self.redactor:scrub(event)
  host.append(shown, written)
  self.traffic_log:event(shown, written)
  return written
end

---@param self Recorder
---@param event Event
---@param bytes string a piece of a stream or of a body
local function write_piece(self, event, bytes)
  local side = values.get(self.decoder.channels[event.channel], event.from)
  local whole = self.held:feed(event, bytes, not side or side.reader ~= nil)
  self.unwritten = whole == "" and event or nil
  if whole ~= "" then
    write(self, event, whole)
  end
end

---Most often a body's end follows its one piece at once, and that is then written in its own place.
---@param self Recorder
---@param event Event that is about to be recorded
local function write_held(self, event)
  if not self.unwritten and self.held:is_empty() then
    return
  end
  local due, unwritten = self.held:release(event), self.unwritten
  self.unwritten = nil
  if unwritten then
    write(self, unwritten, due[1] and due[1].event == unwritten and table.concat(table.remove(due, 1)) or "")
  end
  for _, held in ipairs(due) do
    local last = values.merge(held.event)
    number(self, last)
    write(self, last, table.concat(held))
  end
end

---@param event Event
---@param bytes? string
---@return Event
function Recorder:record(event, bytes)
  write_held(self, event)
  number(self, event)
  return self:take(event, bytes, true)
end

---Writes all that is held back, as the run is over.
---@return boolean whether the transcript has a mask
function Recorder:has_masked()
  write_held(self, { event = "finish" })
  return host.has_transcript() and self.redactor.has_masked == true
end

---Takes an event that has its number and time, as one from a recording has.
---@param event Event
---@param bytes? string
---@param is_live? boolean
---@return Event
function Recorder:take(event, bytes, is_live)
  local kind, written = event.event, nil
  if kind == "head" then
    limits.demand("limit_head_bytes", #(bytes or ""), "the size of an HTTP head")
  elseif kind == "end" and event.how == "overlong" then
    limits.refuse_overlong_head()
  elseif kind == "note" and event.notice then
    self.notices = self.notices or {}
    table.insert(self.notices, event.message)
  end
  if not self.endless and kind ~= "finish" then
    use_room(self, bytes and #bytes or 0)
  end
  local is_evidence = not NEVER_EVIDENCE[kind] and (kind ~= "end" or event.how ~= "clean")
  if is_evidence or self.traffic_log.verbose or host.has_transcript() then
    if is_live and bytes and (kind == "data" or kind == "stderr") then
      write_piece(self, event, bytes)
    else
      written = write(self, event, bytes)
    end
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
---@param more? { aside?: boolean, partial?: boolean, replica?: integer, session?: table } members of the event
---@return Channel
function Recorder:open(transport, peer, more)
  local id = self:new_id()
  local partial = transport == "http" and not peer or nil
  local event = { event = "open", channel = id, transport = transport, peer = peer, partial = partial }
  self:record(more and values.merge(event, more) or event)
  return self.decoder.channels[id]
end

---@param kind "head"|"data"|"raw"
---@param channel Channel
---@param from Role
---@param bytes string
---@param deliberate? boolean
function Recorder:bytes(kind, channel, from, bytes, deliberate)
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
  self.stderr_log:write(bytes)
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
  self.has_crashed = self.has_crashed or status ~= 0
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
  self.stderr_log:message(message)
  if self.on_message then
    self.on_message(message)
  end
  if self.observer then
    self.observer:message(message)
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
  if self.observer then
    self.observer:http_response(channel)
  end
  if self.judge then
    self.judge:http_response(channel)
  end
end

---@param is_lost boolean
function Recorder:note_connection(is_lost)
  self.connection_lost = self.connection_lost or self.is_server_shared and is_lost
end

---@param request Message
---@param why string
---@param event Event
function Recorder:unanswered(request, why, event)
  -- A stream that lasts as long as its connection ends cleanly even if the server dies.
  self:note_connection(why == "ended" and request.channel.server.status == 200)
  if self.judge then
    self.judge:unanswered(request, why, event)
  end
end

return Recorder
