-- Decodes the byte events of a transcript into messages. Live runs and recordings both come through
-- here, which is what makes verdicts a function of the transcript.
local ContentCoding = require("harness.lua.trace.content_coding")
local Message = require("harness.lua.trace.message")
local Router = require("harness.lua.trace.router")
local errors = require("harness.lua.core.errors")
local event_ids = require("harness.lua.trace.event_ids")
local framing = require("native.framing")
local json = require("native.json")
local limits = require("harness.lua.core.limits")
local message_revision = require("harness.lua.trace.message_revision")
local values = require("harness.lua.core.values")

---One direction of a channel.
---@class Side
---@field headers table<string, string> by lower-case name; repeats are joined with commas
---@field seq? integer the event of its head
---@field ms? number when that came, or the latest event of its stream
---@field head? string as it may be shown
---@field coding? ContentCoding until its body has ended
---@field is_unreadable? boolean its Content-Encoding could not be undone
---@field endpoint? string the data of its latest `endpoint` event
---@field verb? string
---@field target? string
---@field status? integer
---@field media_type? string
---@field body? string that of an HTTP message that is not an event stream, once it has ended
---@field first_event? SseEvent the first that has an id or data
---@field last_event_id? string
---@field reused_event_id? string one that an earlier event of the session had
---@field replayed? SseEvent[] events that had been sent before, which are not judged again
---@field retry_ms? number the latest `retry` field
---@field ended? string how
---@field end_seq? integer
---@field detail? string
---@field deliberate? boolean
---@field reader? Reader
---@field pieces string[]
---@field size integer

---An HTTP exchange, or the standard streams of one process.
---@class Channel
---@field id integer
---@field transport "http"|"stdio"
---@field conversation Conversation
---@field client Side
---@field server Side
---@field is_aside? boolean it is HTTP, but not to an MCP endpoint
---@field is_upstream? boolean it is between a gateway and the server behind that
---@field router Router
---@field peer? integer
---@field replica? integer the one that answers it
---@field is_sse? boolean it is the stream of an HTTP+SSE connection, or posts to its endpoint
---@field endpoint? string the target that such a stream names
---@field outlet? Channel the stream that answers such a POST
---@field resumes? Message the request whose stream a GET takes up again
---@field names_ended_session? boolean its request has the id of a session that the server agreed to end
---@field opening? Message the message in an HTTP request; of a batch, the request last answered or else the first
---@field latest? Message the client's latest
---@field suspect? Message the client's latest that was bent or unreadable, until a later one is answered
---@field on_message? fun(message: Message) the peer's hook

---@class DecoderSink
---@field message fun(self: any, message: Message)
---@field http_request fun(self: any, channel: Channel)
---@field http_response fun(self: any, channel: Channel)
---@field unanswered fun(self: any, request: Message, why: string, event: Event)

---@class Decoder
---@field last_opened integer
---@field event Event the one whose bytes a content coding is undoing
---@field sink DecoderSink
---@field channels table<integer, Channel> those that are not over
---@field router Router
---@field upstream_router? Router behind a gateway, which is a real client and chooses its own revisions
local Decoder = {}
Decoder.__index = Decoder

---Ends the scenario. What outlives a scenario puts a function of its own in place of this.
---@param _ Channel
---@param problem string
function Decoder.on_unreadable(_, problem)
  errors.raise({ message = problem })
end

---@param revision? string
---@param sink DecoderSink
---@return Decoder
function Decoder.new(revision, sink)
  return setmetatable({ sink = sink, last_opened = 0, channels = {}, router = Router.new(revision) }, Decoder)
end

---@param transport string
---@return Side
local function new_side(transport)
  return { headers = {}, pieces = {}, size = 0, reader = transport == "stdio" and framing.lines() or nil }
end

---@param event Event
function Decoder:open(event)
  self.last_opened = event.channel
  self.upstream_router = self.upstream_router or event.upstream and Router.new()
  local router = event.upstream and self.upstream_router or self.router
  self.channels[event.channel] = {
    id = event.channel,
    transport = event.transport,
    peer = event.peer,
    replica = event.replica,
    router = router,
    conversation = router:open(event),
    is_upstream = event.upstream,
    is_aside = event.aside,
    client = new_side(event.transport),
    server = new_side(event.transport),
  }
end

---@param channel Channel
---@param event Event
---@param message Message
function Decoder:deliver(channel, event, message)
  local side = channel[event.from]
  message.seq, message.from, message.channel = event.seq, event.from, channel
  message.headers, message.deliberate, message.ms =
    side.headers, event.deliberate or side.deliberate, event.ms
  local batch = message.kind == "invalid"
    and json.type(message.value) == "array"
    and not message.batch
    and message_revision.allows_batch(channel.conversation, message)
    and message:unbatch()
  if batch then
    for _, member in ipairs(batch) do
      self:deliver(channel, event, member)
    end
    return
  elseif message.method == "initialize" and event.from == "client" then
    channel.router:greet(channel)
  end
  channel.conversation:relate(message)
  self.sink:message(message)
  if channel.on_message then
    channel.on_message(message)
  end
end

---@param channel Channel
---@param from Role
---@param why string
function Decoder:unreadable(channel, from, why)
  channel[from].is_unreadable = true
  if not channel.is_aside then
    self.on_unreadable(channel, ("a body from the %s was not judged, as its %s"):format(from, why))
  end
end

---@param self Decoder
---@param channel Channel
---@param from Role
---@return ContentCoding?
local function coding_of(self, channel, from)
  return ContentCoding.of(channel[from].headers, function(decoded)
    self:data(channel, self.event, decoded)
  end, function(why)
    self:unreadable(channel, from, why)
  end)
end

---@param channel Channel
---@param event Event
---@param bytes string
---@param written? string
function Decoder:head(channel, event, bytes, written)
  local side = channel[event.from]
  local start = framing.add_headers(side.headers, bytes)
  side.seq, side.head, side.deliberate, side.ms = event.seq, written or bytes, event.deliberate, event.ms
  side.media_type = (side.headers["content-type"] or ""):match("^[^;%s]*"):lower()
  side.coding = side.headers["content-encoding"] and coding_of(self, channel, event.from)
  if event.from == "client" then
    side.verb, side.target = start:match("^(%S*) ?(%S*)")
    channel.router:place(channel)
    return
  end
  side.status = math.tointeger(start:match("^%S* (%d%d%d)")) or 0
  side.reader = side.media_type == "text/event-stream" and not channel.is_aside and framing.sse() or nil
  channel.router:follow(channel)
  self.sink:http_response(channel)
end

---@param channel Channel
---@param event Event
---@param item string|SseEvent
function Decoder:framed(channel, event, item)
  local text, is_replay = item, false
  if type(item) == "table" then
    is_replay, channel.server.ms = event_ids.note(channel, item), event.ms
    if
      item.type == "endpoint"
      and channel.client.verb == "GET"
      and not channel.client.headers["mcp-session-id"]
    then
      channel.router:take_endpoint(channel, item.data)
    end
    text = (item.type or "message") == "message" and item.data or ""
  end
  ---@cast text string
  if text:find("%S") and not is_replay then
    local message = Message.parse(text)
    message.event_id = type(item) == "table" and item.id or nil
    self:deliver(channel, event, message)
  end
end

---@param channel Channel
---@param event Event
---@param bytes string
function Decoder:data(channel, event, bytes)
  local side = channel[event.from]
  if side.is_unreadable then
    return
  elseif side.reader then
    local items = side.reader:feed(bytes)
    for i = 1, #items do
      self:framed(channel, event, items[i])
    end
    side.size = side.reader:held()
  else
    side.pieces[#side.pieces + 1] = bytes
    side.size = side.size + #bytes
  end
  limits.demand("limit_message_bytes", side.size, "the size of a message")
end

---An error page or an acknowledgment is not MCP, and is not held to MCP's rules.
---@param channel Channel
---@param from Role
---@param message Message
---@return boolean
local function is_meant_as_message(channel, from, message)
  local side = channel[from]
  if values.get(message.value, "jsonrpc") ~= nil or side.verb == "POST" then
    return true
  end
  local answers_request = channel.opening ~= nil and channel.opening.kind == "request" and not channel.is_sse
  return answers_request and side.status == 200 and side.media_type == "application/json"
end

---Nothing more will come from the server on this channel.
---@param channel Channel
---@param event Event its end, or the client's abort
function Decoder:close(channel, event)
  local conversation = channel.conversation
  local is_for_outlet = channel.outlet and (channel.server.status or 200) // 100 == 2
  for _, request in ipairs(is_for_outlet and {} or conversation:outstanding(channel)) do
    local is_excused = conversation.is_leaving or request.is_detached or channel.server.is_unreadable
    if event.event == "end" and not is_excused then
      self.sink:unanswered(request, "ended", event)
    end
    conversation:detach(request, channel)
  end
  channel.router:release(channel)
  if channel.transport == "http" and channel.server.reader then
    -- The old one's buffer is as large as the largest event, and rules may keep the channel for long.
    channel.server.reader = framing.sse()
  end
  self.channels[channel.id] = event.event == "end" and channel.transport == "stdio" and channel or nil
end

---@param channel Channel
---@param event Event
function Decoder:finish(channel, event)
  local side = channel[event.from]
  if side.coding then
    self.event = event
    side.coding:feed("", true)
  end
  side.ended, side.detail, side.end_seq, side.coding = event.how, event.detail, event.seq, nil
  if event.how == "clean" and channel.transport == "stdio" then
    self:framed(channel, event, side.reader:rest())
  elseif event.how == "clean" and not side.reader and not side.is_unreadable then
    side.body, side.pieces = side.pieces[2] and table.concat(side.pieces) or side.pieces[1] or "", {}
    local message = Message.parse(side.body)
    if not channel.is_aside and is_meant_as_message(channel, event.from, message) then
      self:deliver(channel, event, message)
    end
    -- A browser's preflight is none of the client's doing.
    if event.from == "client" and side.verb ~= "OPTIONS" then
      self.sink:http_request(channel)
    end
  end
  if event.from == "server" then
    self:close(channel, event)
  end
end

---A client may have all of a JSON body, and hang up before the chunk that ends it.
---@param channel Channel
---@param abort Event
function Decoder:take_whole_body(channel, abort)
  local side = channel.server
  if side.pieces[1] and not (side.reader or side.is_unreadable or channel.is_aside) then
    local message = Message.parse(table.concat(side.pieces))
    if values.is_object(message.value) and is_meant_as_message(channel, "server", message) then
      side.body, side.pieces = message.raw, {}
      self:deliver(channel, values.merge(abort, { from = "server" }), message)
    end
  end
end

---@param channel Channel
---@param event Event
function Decoder:timeout(channel, event)
  for _, request in ipairs(channel.conversation:outstanding(channel)) do
    if request.seq == event.request then
      channel.conversation:retire(request)
      self.sink:unanswered(request, "timeout", event)
    end
  end
end

---@param event Event
---@param bytes? string
---@param written? string the bytes as the transcript has them, without credentials
function Decoder:feed(event, bytes, written)
  local kind, channel = event.event, self.channels[event.channel]
  if kind == "open" then
    self:open(event)
  elseif kind == "start" then
    self.router.detected = values.get(event.subject, "capabilities")
  elseif not channel then
    assert((event.channel or 0) <= self.last_opened, "its channel was never opened")
  elseif kind == "head" then
    self:head(channel, event, assert(bytes, "it has no bytes"), written)
  elseif kind == "data" and channel[event.from].coding then
    self.event = event
    channel[event.from].coding:feed(assert(bytes, "it has no bytes"), false)
  elseif kind == "unreadable" then
    self:unreadable(channel, assert(event.from, "it names no side"), tostring(event.detail))
  elseif kind == "data" then
    self:data(channel, event, assert(bytes, "it has no bytes"))
  elseif kind == "end" then
    self:finish(channel, event)
  elseif kind == "timeout" then
    self:timeout(channel, event)
  elseif kind == "abort" then
    self:take_whole_body(channel, event)
    self:close(channel, event)
  elseif kind == "note" then
    channel.replica = event.replica
  end
end

return Decoder
