-- Filters what the judge sees when both sides are real. Nobody scripted this traffic and its beginning
-- may be missing, so only what can fairly be held against its sender is passed on.
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")

---@class UnscriptedFilter
---@field judge Judge
---@field endpoint? string the path of the MCP endpoint, if other paths are seen too
---@field decoder Decoder
---@field tampered table<Channel, true> where a script changed what the server was sent
---@field has_seen_request? boolean
---@field is_server_modern? boolean
---@field lacks_posts? boolean an HTTP+SSE stream answered messages that were posted elsewhere
---@field compressed integer
local UnscriptedFilter = {}
UnscriptedFilter.__index = UnscriptedFilter

---@param judge Judge
---@param endpoint? string
---@return UnscriptedFilter
function UnscriptedFilter.new(judge, endpoint)
  local tampered = setmetatable({}, { __mode = "k" })
  return setmetatable(
    { judge = judge, endpoint = endpoint, tampered = tampered, compressed = 0 },
    UnscriptedFilter
  )
end

---@param channel Channel
---@return boolean
function UnscriptedFilter:is_mcp(channel)
  local path = channel.client.target and channel.client.target:match("^[^?]*")
  return channel.is_sse or not path or not self.endpoint or path == self.endpoint
end

---A legacy server that is probed answers as it likes, and has never heard of the modern rules.
---@param about Message
---@return boolean
function UnscriptedFilter:binds_server(about)
  return self:is_mcp(about.channel)
    and not self.tampered[about.channel]
    and (
      self.is_server_modern
      or not protocol.is_modern(about.revision)
      or not about.request and about.kind == "invalid"
    )
end

---@param message Message
function UnscriptedFilter:message(message)
  self.has_seen_request = self.has_seen_request or message.kind == "request"
  if message.from == "client" then
    if self:is_mcp(message.channel) then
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
    self.lacks_posts = true
  elseif self:binds_server(message) and not answers_the_unseen then
    self.judge:message(message)
  end
  if message.request then
    message.request.response, message.channel.server.body = message:outline(), nil
  end
end

---@param channel Channel
function UnscriptedFilter:http_request(channel)
  if self:is_mcp(channel) then
    self.judge:http_request(channel)
  end
end

---@param channel Channel
function UnscriptedFilter:http_response(channel)
  if channel.server.is_compressed and self:is_mcp(channel) then
    self.compressed = self.compressed + 1
  end
  if channel.opening and self:binds_server(channel.opening) then
    self.judge:http_response(channel)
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
  local is_excused = (status >= 400 and status < 500)
    or channel.server.is_compressed
    or (channel.transport == "stdio" and channel.client.ended)
  if self:binds_server(request) and not is_excused then
    self.judge:unanswered(request, why, event)
  end
end

---@param event Event
function UnscriptedFilter:event(event)
  local channel = self.decoder.channels[event.channel]
  if not channel then
    return
  elseif event.event == "inject" and event.action ~= "delay" then
    local reaches_server = event.from == "client" or event.action == "cut" or event.action == "reset"
    self.tampered[channel] = reaches_server or self.tampered[channel]
  elseif event.event == "unreachable" then
    self.tampered[channel] = true
  end
end

---@return string[] notices of what could not be judged
function UnscriptedFilter:notices()
  local notices = json.array()
  if self.compressed > 0 then
    notices[1] = ("%d compressed response(s) could not be read, and were not judged"):format(self.compressed)
  end
  if self.lacks_posts then
    notices[#notices + 1] =
      "the posts of an HTTP+SSE connection were not seen, so its responses were not judged"
  end
  return notices
end

return UnscriptedFilter
