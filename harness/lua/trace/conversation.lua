-- Relates messages to each other: which request a response answers, and which subscription or request
-- a notification belongs to.
local Declared = require("harness.lua.trace.declared")
local RequestIndex = require("harness.lua.trace.request_index")
local Rounds = require("harness.lua.trace.rounds")
local json = require("native.json")
local listings = require("harness.lua.mcp.listings")
local message_revision = require("harness.lua.trace.message_revision")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---What a client and a server share: a stdio process, a legacy HTTP session, or all the other HTTP
---exchanges with one peer.
---@class Conversation
---@field revision string that of the latest client message, at first the run's
---@field default_revision? string the run's; traffic that was not scripted has none
---@field is_partial? boolean its beginning may not have been seen
---@field is_unordered? boolean the recording does not show the order between the two sides
---@field lacks_client_message? boolean the recorder lost one
---@field lacks_response? boolean likewise
---@field is_shared? boolean it holds the modern requests of all real clients that look alike
---@field is_unread? boolean a body of real peers could not be decoded, without which the rest may look wrong
---@field detected? table<string, table> the capabilities of the server under test, by revision
---@field declared Declared
---@field requests RequestIndex
---@field rounds Rounds
---@field session_revision? string set from `initialize` on
---@field agreed_revision? string set once a handshake has succeeded
---@field greeting? Message its latest initialize
---@field session_id? string the one that the server assigned
---@field is_served_modern? boolean a modern request other than discovery has had a result
---@field is_initialized? boolean the client has sent notifications/initialized
---@field is_leaving? boolean the client has asked to end the session
---@field has_ended? boolean the server has agreed to that, or has denied knowing the session
---@field events? EventLog
local Conversation = {}
Conversation.__index = Conversation

local BATCHING = protocol.newest_with("batches")
local key_of = RequestIndex.key_of

---Each HTTP exchange begins with a conversation of its own, and most leave it unused for their session's or
---their caller's. So one gets its parts only when it is first read.
local Unused = {}

---@param key string
---@return any
function Unused:__index(key)
  setmetatable(self, Conversation)
  self.declared = self.declared or Declared.new(self.detected)
  self.requests, self.rounds = RequestIndex.new(), Rounds.new()
  return self[key]
end

---@param revision? string
---@param is_partial? boolean
---@param detected? table<string, table> the capabilities of the server under test, by revision
---@return Conversation
function Conversation.new(revision, is_partial, detected)
  return setmetatable({
    revision = revision or protocol.LEGACY,
    default_revision = revision,
    is_partial = is_partial,
    detected = detected,
  }, Unused)
end

---@return boolean whether requests may have been made before the recording began
function Conversation:has_gap()
  return self.is_partial == true and not self.default_revision
end

---@return boolean whether all that its two sides have said to each other was seen
function Conversation:is_whole()
  local is_seen = not self.is_partial or self.greeting
  return is_seen and not (self.lacks_client_message or self.lacks_response) and true or false
end

---Takes up a legacy session whose handshake is in an earlier transcript.
---@param session { revision: string, capabilities: table }
function Conversation:resume(session)
  self.session_revision, self.agreed_revision = session.revision, session.revision
  self.declared.client = session.capabilities
end

---Notes that the client no longer waits on a request.
---@param request Message
function Conversation:retire(request)
  request.cancelled = not request.response or nil
  self.requests:finish(request)
end

---Notes that a request's response may be among what the recorder lost.
---@param request Message
function Conversation:lose_response(request)
  request.is_response_lost = true
  self.requests:finish(request)
  self.lacks_response = true
  if listings.BY_METHOD[request.method] then
    self.declared:forget(listings.BY_METHOD[request.method])
  end
end

---Notes that the connection which was to bring a request's response is gone.
---@param request Message
---@param channel Channel
function Conversation:detach(request, channel)
  if protocol.is_modern(request.revision) or channel.transport == "stdio" or channel.is_sse then
    return self:retire(request)
  end
  request.is_detached = true
  if channel.server.last_event_id then
    self.requests.resumable[channel.server.last_event_id] = request
  end
  self.requests:finish(request)
end

---@param response Message
---@param batch Message[]
---@return Message?
local function member_answered(response, batch)
  for _, member in ipairs(batch) do
    if member.kind == "request" and not member.response and values.same(member.id, response.id) then
      return member
    end
  end
end

---@param response Message
---@return Message?
function Conversation:request_of(response)
  local pending = self.requests.pending[response.from == "client" and "server" or "client"]
  local channel = response.channel
  ---@type Message?
  local request = pending[key_of(response.id)]
  local is_anonymous = response.kind == "error" and key_of(response.id) == json.null
  if response.from == "server" and channel.opening and channel.opening.batch then
    channel.opening = member_answered(response, channel.opening.batch) or channel.opening
  end
  if response.from == "server" and (is_anonymous or channel.opening or not request and channel.suspect) then
    -- An exchange is about the message that opened it. On stdio, an error without an id can only be
    -- guessed to be about the latest that was faulty, or else the latest.
    local suspect = channel.suspect and not channel.suspect.response and channel.suspect
    local latest = channel.opening or suspect or channel.latest
    local fits = latest and not latest.response and (is_anonymous or values.same(latest.id, response.id))
    request = fits and latest or nil
  elseif
    channel.resumes
    and not channel.resumes.response
    and values.same(channel.resumes.id, response.id)
  then
    -- A later request may have taken its id.
    request = channel.resumes
  end
  if request and pending[key_of(request.id)] == request then
    pending[key_of(request.id)] = nil
  end
  return request
end

---@param response Message
function Conversation:relate_response(response)
  local request = self:request_of(response)
  if not request then
    return
  end
  request.response, response.request, response.revision = response, request, request.revision
  self.requests:finish(request)
  local channel = response.channel
  if channel.suspect and response.from == "server" and request.seq > channel.suspect.seq then
    channel.suspect = nil
  end
  self.is_served_modern = self.is_served_modern
    or response.body.resultType
      and request.method ~= "server/discover"
      and protocol.is_modern(request.revision)
  if request.method == "subscriptions/listen" then
    request.cancelled = nil
  elseif request.method == "initialize" then
    local agreed = values.get(response.result, "protocolVersion")
    self.agreed_revision = response.result and message_revision.legacy(agreed) or self.agreed_revision
    self.session_revision = self.agreed_revision
    response.revision = self.session_revision or request.revision
    self.revision = response.revision
  end
end

---@param message Message
function Conversation:relate_notification(message)
  local opening = message.channel.opening
  if message.from == "client" then
    self.is_initialized = self.is_initialized or message.method == "notifications/initialized"
    local target = message.method == "notifications/cancelled"
      and self.requests.pending.client[key_of(message.params.requestId)]
    if target then
      self:retire(target)
    end
  elseif opening then
    message.subscription = opening.method == "subscriptions/listen" and opening or nil
  else
    message.subscription = self.requests.listens[key_of(message.meta[protocol.META.subscription_id])]
    local ended = message.method == "notifications/cancelled"
      and self.requests.listens[key_of(message.params.requestId)]
    if ended then
      ended.is_cancelled_by_server = true
    end
  end
end

---An exchange shows what belongs to its request. On a shared stream progress has its token to go by,
---and a log message can be placed only while a single request is under way.
---@param message Message a server's notification or request
---@return Message?
function Conversation:cause_of(message)
  local opening = message.channel.opening or message.channel.resumes
  if opening and not opening.batch then
    return opening.kind == "request" and opening or nil
  end
  local is_log, token = message.method == "notifications/message", message.params.progressToken
  if not is_log and (message.method ~= "notifications/progress" or token == nil) then
    return nil
  end
  local found
  for _, request in pairs(self.requests.pending.client) do
    local is_under_way = request.method ~= "subscriptions/listen" and not request.cancelled
    local shares_stream = (request.channel.outlet or request.channel) == message.channel
    if is_log and is_under_way and shares_stream or not is_log and request.meta.progressToken == token then
      if found then
        return nil
      end
      found = request
    end
  end
  return found
end

---@param message Message
function Conversation:relate(message)
  local channel = message.channel
  if message.from == "client" then
    if message.batch and not (self.session_revision or self.default_revision) then
      self.revision = BATCHING
    end
    self.revision = message_revision.of_client(self, message)
    local stream = channel.outlet or channel
    stream.latest, message.follows_fault = message, stream.suspect and not stream.suspect.response
    stream.suspect = (message.deliberate or message.kind == "invalid") and message or stream.suspect
    if channel.transport == "http" and not (channel.opening and channel.opening.kind == "request") then
      channel.opening = message
    end
  elseif message.method then
    message.cause = self:cause_of(message)
  end
  local about = message.from == "server" and (channel.opening or message.cause)
  local is_standalone = message.from == "server" and channel.transport == "http"
  message.revision = about and about.revision or is_standalone and self.session_revision or self.revision
  if message.kind == "request" then
    self.requests:add(message)
  elseif message.kind == "notification" then
    self:relate_notification(message)
  elseif message.kind ~= "invalid" then
    self:relate_response(message)
  end
  self.declared:learn(message)
  if protocol.is_modern(message.revision) then
    self.rounds:learn(message)
  end
end

---@param a Message
---@param b Message
---@return boolean
local function is_earlier(a, b)
  return a.seq < b.seq
end

---@param channel Channel
---@return Message[] requests the client's that still await a response on this channel
function Conversation:outstanding(channel)
  local requests = {}
  local own = channel.opening or channel.resumes
  local is_shared = channel.transport == "stdio" or (channel.is_sse and not channel.outlet)
  for _, request in pairs(is_shared and self.requests.pending.client or own and own.batch or { own }) do
    if request.kind == "request" and not (request.response or request.cancelled) then
      requests[#requests + 1] = request
    end
  end
  table.sort(requests, is_earlier)
  return requests
end

return Conversation
