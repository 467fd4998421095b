-- Stands between the recorder and the judge for a recording that another program made. What that program
-- lost is held against neither peer, and is counted so that the user can be told.
local RequestIndex = require("harness.lua.trace.request_index")
local sender = require("harness.lua.trace.recording.sender")

---@class GapFilter
---@field judge Judge|UnscriptedFilter
---@field decoder Decoder
---@field seen table<Role, integer> whole messages
---@field lost table<Role, integer>
---@field first_lost? integer its event
---@field unseen table<Conversation, integer> the client's lost messages that a response may yet answer
local GapFilter = {}

---Whatever else the judge is told goes straight to it.
---@param name string
---@return function?
function GapFilter:__index(name)
  local judge = rawget(self, "judge")
  self[name] = GapFilter[name]
    or type(judge[name]) == "function" and function(_, ...)
      return judge[name](judge, ...)
    end
    or nil
  return rawget(self, name)
end

---@param recorder Recorder whose judge it wraps
---@return GapFilter
function GapFilter.install(recorder)
  local self = setmetatable({
    judge = recorder.judge,
    decoder = recorder.decoder,
    seen = { client = 0, server = 0 },
    lost = { client = 0, server = 0 },
    unseen = setmetatable({}, { __mode = "k" }),
  }, GapFilter)
  recorder.judge = self --[[@as Judge]]
  return self
end

---@param message Message
function GapFilter:message(message)
  local conversation = message.channel.conversation
  local is_response = message.kind == "result" or message.kind == "error"
  local is_orphan = is_response and not message.request and message.from == "server"
  if is_orphan and (self.unseen[conversation] or 0) > 0 then
    self.unseen[conversation] = self.unseen[conversation] - 1
    return
  elseif is_orphan and message.channel.transport == "stdio" and not message.channel.latest then
    return
  elseif not message.deliberate and message.kind ~= "invalid" then
    self.seen[message.from] = self.seen[message.from] + 1
  end
  self.judge:message(message)
end

---@param channel Channel
---@return boolean? whether the responses to any number of requests come on it
local function is_shared(channel)
  return channel.transport == "stdio" or channel.is_sse and not channel.outlet
end

---@param channel Channel
---@param event Event
---@return Message[] requests those that the lost message may have answered
local function requests_answered(channel, event)
  if not is_shared(channel) then
    return event.from == "server" and not channel.outlet and channel.conversation:outstanding(channel) or {}
  end
  local pending, id = channel.conversation.requests.pending[sender.OTHER[event.from]], event.id
  local requests = {}
  for key, request in pairs(event.method and {} or pending) do
    requests[#requests + 1] = (id == nil or key == RequestIndex.key_of(id)) and request or nil
  end
  return requests
end

---@param channel Channel
---@param event Event
function GapFilter:note_loss(channel, event)
  local conversation, is_missed = channel.conversation, is_shared(channel) or event.from == "client"
  local answered = requests_answered(channel, event)
  for _, request in ipairs(answered) do
    conversation:lose_response(request)
    is_missed = is_missed or request.method ~= "subscriptions/listen" and (channel.server.status or 0) < 300
  end
  if event.from == "client" then
    local id, method = event.id, event.method
    -- With no method to be read, it is a response only if a request was waiting for it.
    local is_accounted_for = channel.transport == "http" and not channel.is_sse
      or id ~= nil and (method or answered[1]) and method ~= "initialize"
      or method and method:find("^notifications/")
    self.unseen[conversation] = (self.unseen[conversation] or 0) + (is_accounted_for and 0 or 1)
    conversation.lacks_client_message = true
  end
  if is_missed then
    self.lost[event.from], self.first_lost = self.lost[event.from] + 1, self.first_lost or event.seq
  end
end

---@param event Event
function GapFilter:event(event)
  local channel = self.decoder.channels[event.channel]
  if event.event == "lost" then
    self:note_loss(channel, event)
  elseif event.unordered then
    channel.conversation.is_unordered = true
  end
  self.judge:event(event)
end

---@param transport string
---@return string? notice of the messages that were lost
function GapFilter:notice(transport)
  local count = self.lost.client + self.lost.server
  local place = transport == "stdio" and (", the first at line %s,"):format(self.first_lost) or ""
  return count > 0
      and ("%d message(s)%s were truncated or left out by the recorder, and were not judged"):format(
        count,
        place
      )
    or nil
end

local ONE_SIDED = {
  client = "the file has responses and no requests, as if it were only the server's half",
  server = "the file has requests and no responses, as if it were only the client's half",
}

---@param transport string
---@return string? problem if no message of one side was judged
function GapFilter:problem(transport)
  for _, role in ipairs({ "client", "server" }) do
    if self.seen[role] == 0 and self.lost[role] > 0 then
      return ("the recorder saved none of the %s's messages whole"):format(role)
    elseif self.seen[role] == 0 and transport == "stdio" then
      return ONE_SIDED[role]
    end
  end
end

return GapFilter
