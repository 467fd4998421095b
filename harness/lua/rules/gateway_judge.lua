-- Judges a gateway: as a server by the traffic in front of it, and as a client by the traffic behind it.
local Check = require("harness.lua.rules.check")
local Judge = require("harness.lua.rules.judge")
local values = require("harness.lua.core.values")

-- What is not a message of some method may come out on the other side as anything.
local ANYTHING = "*"

---@class Judge
---@field sides? table<Role, Judge> of a gateway, by the role that it has there

---@class GatewayJudge: Judge
---@field sides table<Role, Judge>
---@field latest table<Role, table<string, Message>> what each script last sent, by topic
---@field source? Message the script's message that the gateway's, which is being judged, was made from
---@field excused table<Role, table<string, true>> the methods in which a script has broken a rule on purpose
local GatewayJudge = values.merge(Judge)
GatewayJudge.__index = GatewayJudge

---@param requirements Requirement[]
---@param role "gateway"
---@param revision? string
---@return GatewayJudge
function GatewayJudge.new(requirements, role, revision)
  local self = setmetatable(Judge.new(requirements, role, revision), GatewayJudge) --[[@as GatewayJudge]]
  self.sides, self.excused = {}, { client = {}, server = {} }
  self.latest = { client = {}, server = {} }
  for as in pairs(self.excused) do
    local side = Judge.new(requirements, as, revision)
    function side.count(_, id, _, at, ok, detail)
      if self.source and not ok then
        local own = detail.evidence
        detail.evidence = Check.evidence_of({
          self.source,
          {
            evidence = function()
              return own
            end,
          },
        })
      end
      return self:count(id, role, at, ok, detail)
    end
    self.sides[as] = side
  end
  return self
end

---@param about Channel|Event
---@return Role role the gateway's on that side
local function role_on(about)
  return (about.is_upstream or about.upstream) and "client" or "server"
end

---@param message? Message
---@param channel Channel
---@return string topic the method that it has, answers or was sent in the course of
local function topic_of(message, channel)
  local about = message and (message.request or message.subscription or message.cause or message)
  return about and about.kind ~= "invalid" and not about.batch and about.method
    or not message and channel.client.verb
    or ANYTHING
end

---A gateway may pass on what a script broke on purpose, and is then not the one who broke it.
---@param part Message|Side
---@param from Role
---@param topic string
---@param channel Channel
function GatewayJudge:excuse(part, from, topic, channel)
  local excused = self.excused[from]
  if from ~= role_on(channel) then
    excused[topic] = excused[topic] or part.deliberate
  else
    part.deliberate = excused[topic] or excused[ANYTHING]
  end
end

---For evidence only: ids may have been rewritten, so this goes by the method and the order.
---@param message? Message the gateway's
---@return Message? source
function GatewayJudge:source_of(message)
  local source = message and self.latest[message.from][topic_of(message, message.channel)]
  if message and source and source.method == message.method then
    local is_current = not source.response and source.seq > (values.get(message.request, "seq") or 0)
    return is_current and source or nil
  end
end

---@param message Message
function GatewayJudge:message(message)
  local channel, from = message.channel, message.from
  local topic, role = topic_of(message, channel), role_on(channel)
  self:excuse(message, from, topic, channel)
  if from == role then
    self.source = self:source_of(message)
  else
    self.latest[from][topic] = message
  end
  self.sides[role]:message(message)
  self.source = nil
end

---@param channel Channel
function GatewayJudge:http_request(channel)
  local opening = channel.opening
  self:excuse(channel.client, "client", topic_of(opening, channel), channel)
  self.source = channel.is_upstream and self:source_of(opening) or nil
  self.sides[role_on(channel)]:http_request(channel)
  self.source = nil
end

---@param channel Channel
function GatewayJudge:http_response(channel)
  self:excuse(channel.server, "server", topic_of(channel.opening, channel), channel)
  self.sides[role_on(channel)]:http_response(channel)
end

---@param request Message
---@param why string
---@param event Event
function GatewayJudge:unanswered(request, why, event)
  local excused = self.excused.server
  if request.channel.is_upstream then
    excused[request.method] = excused[request.method] or event.deliberate
  elseif not (excused[request.method] or excused[ANYTHING]) then
    self.sides.server:unanswered(request, why, event)
  end
end

---@param event Event
function GatewayJudge:event(event)
  Judge.event(self, event)
  if event.event == "raw" or event.event == "end" and event.deliberate and event.how ~= "clean" then
    self.excused[event.from][ANYTHING] = true
  elseif event.event == "start" then
    self.sides.client.profiles, self.sides.server.profiles = self.profiles, self.profiles
  end
end

return GatewayJudge
