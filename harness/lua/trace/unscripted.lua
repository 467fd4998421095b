-- Filters what the judge sees when both sides are real. Nobody scripted this traffic and its beginning
-- may be missing, so only what can fairly be held against its sender is passed on.
local Conversation = require("harness.lua.trace.conversation")
local oauth_requests = require("harness.lua.mcp.oauth.requests")
local protocol = require("harness.lua.mcp.protocol")
local redirect = require("harness.lua.trace.redirect")
local values = require("harness.lua.core.values")

---@class UnscriptedFilter
---@field judge Judge
---@field omissions Omissions
---@field endpoints? table<string, true> a proxy's: the path of --url, and those that it redirects to
---@field origin string the server's, as a proxy knows it
---@field decoder Decoder
---@field tampered table<Channel, true> where a script changed what the server was sent
---@field has_seen_request? boolean
---@field is_server_modern? boolean
---@field challenged? string the revision of the latest request that got a 401, by which authorization is judged
---@field exit? Event of a server on stdio
---@field has_dropped? boolean it was blamed for ending a connection without a response
---@field is_server_judged? boolean
---@field status? integer of its latest answer to a request at a proxy's endpoint, or else of its first
local UnscriptedFilter = {}
UnscriptedFilter.__index = UnscriptedFilter

---@param judge Judge
---@param omissions Omissions
---@param endpoint? string
---@param origin? string
---@return UnscriptedFilter
function UnscriptedFilter.new(judge, omissions, endpoint, origin)
  return setmetatable({
    judge = judge,
    omissions = omissions,
    endpoints = endpoint and { [endpoint] = true },
    -- Where it was not recorded, only a relative Location stays within it.
    origin = type(origin) == "string" and origin or "http://unknown.invalid",
    tampered = setmetatable({}, { __mode = "k" }),
  }, UnscriptedFilter)
end

---@param target string
---@return boolean
function UnscriptedFilter:is_endpoint(target)
  return not self.endpoints or self.endpoints[target] or self.endpoints[target:match("^[^?]*")] == true
end

---@param channel Channel
---@return boolean
function UnscriptedFilter:is_mcp(channel)
  return channel.is_sse or not channel.client.target or self:is_endpoint(channel.client.target)
end

---@param channel Channel
---@return boolean
function UnscriptedFilter:is_judged(channel)
  return self:is_mcp(channel) and not channel.conversation.is_unread
end

---A legacy server that is probed answers as it likes, and has never heard of the modern rules.
---@param about Message
---@return boolean
function UnscriptedFilter:binds_server(about)
  return self:is_judged(about.channel)
    and not self.tampered[about.channel]
    and (
      self.is_server_modern
      or not protocol.is_modern(about.revision)
      or not about.request and about.kind == "invalid"
    )
end

---A probe may get any answer, but a client that is served goes on with what it got.
---@param message Message the server's, which does not bind it
---@return boolean
function UnscriptedFilter:is_served_unbound(message)
  return message.kind == "result"
    and message.request ~= nil
    and message.request.method ~= "server/discover"
    and self:is_judged(message.channel)
    and not self.tampered[message.channel]
end

---@param message Message
function UnscriptedFilter:message(message)
  self.has_seen_request = self.has_seen_request or message.kind == "request"
  if message.from == "client" then
    if self:is_judged(message.channel) then
      self.judge:message(message)
    end
    return
  end
  self.is_server_modern = self.is_server_modern or protocol.is_from_modern_server(message)
  local is_response = message.kind == "result" or message.kind == "error"
  local answers_the_unseen = is_response
    and not self.has_seen_request
    and message.channel.conversation.is_partial
  if message.channel.is_sse and not message.channel.outlet and not message.channel.latest and is_response then
    self.omissions:note(
      "posts",
      "the posts of an HTTP+SSE connection were not seen, so its responses were not judged"
    )
  elseif self:binds_server(message) and not answers_the_unseen then
    self.is_server_judged = true
    self.judge:message(message)
  elseif self:is_served_unbound(message) then
    local words = "the result of %s was not judged: the request is of %s, and the server has shown no sign "
      .. "of speaking that revision"
    self.omissions:note("era", words:format(message.request:summary(), message.revision))
  end
  if message.request then
    message.request.response, message.channel.server.body = message:outline(), nil
  end
end

---@param channel Channel
function UnscriptedFilter:http_request(channel)
  -- What a proxy sets aside is its own, and what an archive sets aside is the client's.
  local is_elsewhere = self.endpoints and not (self:is_mcp(channel) or channel.is_aside)
    or not self.endpoints and channel.is_aside
  if not is_elsewhere and self:is_judged(channel) then
    self.judge:http_request(channel)
  elseif is_elsewhere and self.challenged and oauth_requests.of(channel.client) then
    local aside = values.merge(channel, { is_aside = true, conversation = Conversation.new(self.challenged) })
    aside.opening = nil
    self.judge:http_request(aside)
  end
end

---Other recordings hold whatever the client did next, but a proxy sees only what is sent to it.
---@param channel Channel
function UnscriptedFilter:follow(channel)
  local destination = redirect.within(channel, self.origin)
  if destination then
    self.endpoints[destination.path] = true
  elseif redirect.is_one(channel) then
    self.omissions:redirect(channel.server)
  end
  local is_request = channel.opening and channel.opening.kind == "request"
  self.status = not is_request and self.status or channel.server.status
  self.omissions:follow_authorization(channel)
end

---@param channel Channel
function UnscriptedFilter:http_response(channel)
  if channel.server.status == 401 and channel.opening and self:is_mcp(channel) then
    self.challenged = channel.opening.revision
  end
  if self.endpoints and self:is_mcp(channel) and not channel.is_aside then
    self:follow(channel)
  end
  if channel.opening and self:binds_server(channel.opening) then
    self.judge:http_response(channel)
  elseif self:is_judged(channel) and not self.tampered[channel] then
    self.judge:http_exchange(channel)
  end
end

---A request that was refused with a 4xx may not have been valid, and a server whose input has ended
---need not finish its work.
---@param request Message
---@param why string
---@param event Event
function UnscriptedFilter:unanswered(request, why, event)
  local channel = request.channel
  local status = channel.server.status or 0
  if channel.transport == "stdio" and channel.client.ended then
    local has_died = self.exit and self.exit.status ~= 0 and not self.tampered[channel]
    if has_died and request.method ~= "subscriptions/listen" then
      self.omissions:died(self.exit, request)
    end
  elseif self:binds_server(request) and status // 100 ~= 4 then
    self.has_dropped = self.has_dropped or status == 0
    self.judge:unanswered(request, why, event)
  elseif self:binds_server(request) then
    self.judge.flawed:unanswered(request, event)
  end
end

---@param channel Channel
---@param problem string
function UnscriptedFilter:unreadable(channel, problem)
  if self:is_mcp(channel) then
    channel.conversation.is_unread = true
    self.omissions:note("unreadable", problem)
  end
end

---@param event Event
function UnscriptedFilter:event(event)
  local channel = self.decoder.channels[event.channel]
  if event.event == "unmasked" or event.event == "check" and event.role then
    self.judge:event(event)
  elseif not channel then
    return
  elseif event.event == "inject" and event.action ~= "delay" then
    local reaches_server = event.from == "client" or event.action == "cut" or event.action == "reset"
    self.tampered[channel] = reaches_server or self.tampered[channel]
  elseif event.event == "unreachable" then
    self.tampered[channel] = true
    -- A client goes on trying its GET stream after a server was stopped, which loses no message.
    if self:is_mcp(channel) and not self.has_dropped and (channel.opening or not self.status) then
      self.omissions:unreachable(event.detail)
    end
  elseif event.event == "exit" then
    self.exit = event
  end
end

---Notes a proxy's session in which the server only turned the client away.
function UnscriptedFilter:conclude()
  local is_unjudged = self.status and self.status >= 300 and not self.is_server_judged
  if is_unjudged and not self.omissions:list()[1] then
    local words = "no message of the server's was judged; its last answer was HTTP %d"
    self.omissions:note("refused", words:format(self.status))
  end
end

return UnscriptedFilter
