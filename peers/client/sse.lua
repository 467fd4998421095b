-- The scripted client's HTTP+SSE, the transport of 2024-11-05: one GET stream brings all that the
-- server says, and names where to post.
local HttpLink = require("peers.client.http")
local sse_endpoint = require("harness.lua.mcp.sse_endpoint")
local url = require("harness.lua.core.url")
local values = require("harness.lua.core.values")

---@class SseLink: HttpLink
---@field stream? Call
---@field url? string where to post
---@field waiting Call[] requests that the stream has to answer
local SseLink = setmetatable({}, HttpLink)
SseLink.__index = SseLink

---@param client Client
---@return SseLink
function SseLink.new(client)
  local self = setmetatable(HttpLink.new(client), SseLink) --[[@as SseLink]]
  self.waiting = {}
  return self
end

---@return string? url nil unless it is of the origin that the user gave
function SseLink:locate()
  local target, origin =
    sse_endpoint.resolve(self:address_of(self.client.url), self.stream.channel.server.endpoint)
  return target and origin == url.split(self.client.url).origin and origin .. target or nil
end

---Opens the stream, unless that has been tried.
---@param timeout_ms? number
---@return boolean is_ready whether there is somewhere to post to
function SseLink:start(timeout_ms)
  if not self.stream then
    local stream = self.client:transmit({}, { verb = "GET" })
    self.stream, self.client.stream = stream, stream
    self.client:wait(function()
      return stream.channel.is_sse or stream:is_over()
    end, timeout_ms or self.client.timeout_ms)
    self.url = self:locate()
  end
  return self.url ~= nil
end

---@param call Call
---@param outgoing Outgoing
function SseLink:send(call, outgoing)
  if outgoing.verb ~= "POST" then
    return HttpLink.send(self, call, outgoing)
  elseif not self:start() or self.stream.ended then
    call.channel, call.ended = self.stream.channel, "failed"
    return
  end
  call.outlet = self.stream.channel
  self.waiting = values.filter(self.waiting, function(earlier)
    return not earlier:is_over()
  end)
  table.insert(self.waiting, call)
  HttpLink.send(self, call, outgoing, self.url)
end

---@param call Call
---@param how string
function SseLink:conclude(call, how)
  local is_accepted = how == "clean" and (call.status or 0) // 100 == 2
  if not (is_accepted and call.request and call.request.kind == "request") or self.stream.ended then
    call.ended = how
  end
  for _, waiting in ipairs(call == self.stream and self.waiting or {}) do
    waiting.ended = how
  end
end

function SseLink:close()
  HttpLink.close(self)
  for _, call in ipairs(self.waiting) do
    call.aborted = call.aborted or not call:is_over()
  end
end

---@param call Call
---@return string
function SseLink:describe_end(call)
  local stream = assert(self.stream)
  local named = stream.channel.server.endpoint
  if not self.url and named then
    return ("an endpoint that is not on the server's origin, and was not followed: %s"):format(
      values.show(named)
    )
  elseif not self.url and call ~= stream then
    return "no endpoint event on the stream: " .. stream:describe()
  elseif stream.ended and call ~= stream then
    return "no response before the stream ended"
  end
  return HttpLink.describe_end(self, call)
end

return SseLink
