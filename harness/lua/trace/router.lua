-- Decides which conversation an HTTP exchange belongs to: that of its session, that of the HTTP+SSE
-- stream whose endpoint it posts to, or else the latest of its peer or its caller.
local Conversation = require("harness.lua.trace.conversation")
local IdSet = require("harness.lua.trace.id_set")
local protocol = require("harness.lua.mcp.protocol")
local sse_endpoint = require("harness.lua.mcp.sse_endpoint")

local MOST_CALLERS = 256

---@class Router
---@field revision? string the run's; traffic that was not scripted has none
---@field detected? table<string, table> the capabilities of the server under test, by revision
---@field peers table<integer, Conversation>
---@field sessions table<string, Conversation> by session id
---@field streams table<string, Channel> those of HTTP+SSE, by the target that they name
---@field callers table<string, Conversation> the latest of each real client that has no session
---@field caller_count integer
---@field deleted IdSet the sessions that the server agreed to end
local Router = {}
Router.__index = Router

---@param revision? string
---@return Router
function Router.new(revision)
  local self =
    { revision = revision, peers = {}, sessions = {}, streams = {}, callers = {}, caller_count = 0 }
  self.deleted = IdSet.new()
  return setmetatable(self, Router)
end

---@param is_partial? boolean
---@return Conversation
function Router:begin(is_partial)
  return Conversation.new(self.revision, is_partial, self.detected)
end

---@param event Event one that opens a channel
---@return Conversation
function Router:open(event)
  local conversation = self.peers[event.peer] or self:begin(event.partial)
  if event.session then
    conversation:resume(event.session)
  end
  if event.peer then
    self.peers[event.peer] = conversation
  end
  return conversation
end

---What a server offers may depend on who asks, and without a session only the headers tell callers apart.
---@param side Side of a request
---@return string key
---@return boolean is_modern
local function caller_of(side)
  local headers = side.headers
  local version = headers["mcp-protocol-version"]
  local is_modern = protocol.is_known(version) and protocol.is_modern(version)
  local key = ("%s\n%s\n%s\n%s\n%s\n%s\n%s"):format(
    side.target,
    is_modern,
    headers.host or "",
    headers["user-agent"] or "",
    headers.authorization or "",
    headers["x-api-key"] or "",
    headers.cookie or ""
  )
  return key, is_modern
end

---@param self Router
---@param channel Channel
local function remember_caller(self, channel)
  local key = caller_of(channel.client)
  if not self.callers[key] then
    self.caller_count = self.caller_count % MOST_CALLERS + 1
    self.callers = self.caller_count == 1 and {} or self.callers
  end
  self.callers[key] = channel.conversation
end

---The modern requests of a real client are one conversation. The legacy ones share only what the server
---offers, since the handshake and the server's own requests could be another client's.
---@param self Router
---@param channel Channel a POST that has no session
local function join_caller(self, channel)
  local key, is_modern = caller_of(channel.client)
  local earlier = self.callers[key]
  if not earlier or earlier.is_unread then
    channel.conversation.is_shared = is_modern
    remember_caller(self, channel)
  elseif is_modern then
    channel.conversation = earlier
  else
    channel.conversation.declared, earlier.declared.is_shared = earlier.declared, true
  end
end

---@param channel Channel whose request's head has come
function Router:place(channel)
  local side = channel.client
  local stream = side.verb == "POST" and self.streams[side.target] or nil
  local session = self.sessions[side.headers["mcp-session-id"]]
  if stream then
    channel.conversation, channel.outlet, channel.is_sse = stream.conversation, stream, true
  elseif session then
    channel.conversation, session.revision = session, session.session_revision or session.revision
  elseif side.verb == "POST" and not (channel.peer or channel.is_aside or side.headers["mcp-session-id"]) then
    join_caller(self, channel)
  end
  channel.names_ended_session = self.deleted:has("", side.headers["mcp-session-id"])
  local conversation = channel.conversation
  if side.verb == "GET" then
    channel.resumes = conversation.requests.resumable[side.headers["last-event-id"]]
  elseif side.verb == "DELETE" and session then
    conversation.is_leaving = true
  end
end

---A peer's further handshake begins a session of its own.
---@param channel Channel whose request is initialize
function Router:greet(channel)
  if channel.peer and not channel.is_sse and not channel.client.headers["mcp-session-id"] then
    channel.conversation = channel.conversation.greeting and self:begin() or channel.conversation
    self.peers[channel.peer] = channel.conversation
  elseif channel.conversation.is_shared or channel.conversation.declared.is_shared then
    channel.conversation = self:begin(true)
  end
end

---@param channel Channel whose response's head has come
function Router:follow(channel)
  local conversation, status = channel.conversation, channel.server.status
  local given, named = channel.server.headers["mcp-session-id"], channel.client.headers["mcp-session-id"]
  local is_deletion = channel.client.verb == "DELETE"
  if named and is_deletion and status < 300 and conversation.session_id == named then
    self.deleted:add("", named)
  end
  if named and (status == 404 or is_deletion and status < 300) then
    conversation.has_ended = conversation.has_ended or conversation.session_id == named
    -- A late request of an ended session must not be taken for one of its peer's next.
    self.sessions[named] = channel.peer and self.sessions[named] or nil
  elseif given and channel.opening and channel.opening.method == "initialize" and status < 300 then
    conversation.session_id, self.sessions[given] = given, conversation
    self.callers[caller_of(channel.client)] = nil
    -- A server may give an id out again.
    self.deleted = self.deleted:has("", given) and IdSet.new() or self.deleted
  elseif named and not channel.peer then
    self.sessions[named] = conversation
  elseif not channel.peer and channel.opening and channel.opening.method == "initialize" and status < 300 then
    remember_caller(self, channel)
  end
  conversation.is_leaving = conversation.is_leaving and not (is_deletion and status >= 300)
end

---@param self Router
---@param channel Channel
local function forget_endpoint(self, channel)
  if self.streams[channel.endpoint] == channel then
    self.streams[channel.endpoint] = nil
  end
end

---@param channel Channel a stream that has sent an `endpoint` event
---@param reference? string
function Router:take_endpoint(channel, reference)
  local target = sse_endpoint.resolve(channel.client.target, reference)
  if not channel.is_sse then
    channel.conversation, channel.is_sse = self:begin(), true
  end
  forget_endpoint(self, channel)
  channel.endpoint, channel.server.endpoint = target, reference
  if target then
    self.streams[target] = channel
  end
end

---A POST may cross the end of its stream, and must not be taken for the beginning of its peer's next session.
---@param channel Channel one that is over
function Router:release(channel)
  if not channel.peer then
    forget_endpoint(self, channel)
  end
end

return Router
