-- Shows the traffic to the rules, and gathers what they and the scenario's own checks find.
local FlawedRequests = require("harness.lua.rules.flawed_requests")
local RuleCheck = require("harness.lua.rules.rule_check")
local RuleIndex = require("harness.lua.rules.index")
local TrafficLog = require("harness.lua.trace.traffic_log")
local json = require("native.json")
local masked_verdicts = require("harness.lua.rules.masked_verdicts")
local payloads = require("harness.lua.trace.payloads")
local protocol = require("harness.lua.mcp.protocol")
local shapes = require("harness.lua.mcp.shapes")
local values = require("harness.lua.core.values")

-- What a rule notes about a message or a conversation goes when that does.
local WEAK_KEYS = { __mode = "k" }
local OTHER = { client = "server", server = "client" }
local ANSWERED = "jsonrpc:request:answered"

---What one scenario run showed of one requirement. The evidence is of the first break, or failing
---that of the first time it was met.
---@class Finding
---@field id string
---@field role SubjectRole
---@field revision string
---@field met integer
---@field broken integer
---@field events? integer[]
---@field expected? string
---@field observed? string
---@field circumstances? string those of the replay that broke it, if the first play did not
---@field evidence? Evidence[]
---@field output? string the standard error that belongs to the break
---@field if_unrepeated? string what is to blame instead, unless a second attempt breaks it too

---@class Judge
---@field role SubjectRole|"both" the subject's
---@field revision? string that of the scenario's own checks
---@field profiles? string[] those that were asked for
---@field on_first? fun(finding: Finding, is_own: boolean) told when one is first met, and first broken
---@field on_break? fun(id: string, role: Role, evidence: Evidence[]) told each time that a rule is broken
---@field requirements Requirement[]
---@field findings Finding[]
---@field by_key table<string, Finding>
---@field rules RuleIndex
---@field checks table<Role, table<string, table<Requirement, RuleCheck>>> by revision
---@field checks_of table<BoundRules, RuleCheck[]>
---@field subjects table<Role, boolean>
---@field unjudged table<Role, boolean> the sides that the rules are not shown
---@field states table<Role, table<Requirement, table>>
---@field has_lost? boolean the server under test has left a request unanswered, or dropped a connection
---@field replay? { circumstances: string[], words: string } from the note that began the latest
---@field is_muted? boolean what the rules are being shown is no part of the scenario
---@field provocations table<integer, true> the events of its requests that are wrong on purpose
---@field broken_in table<Finding, Event> the replay with the fewest circumstances, if the first play met it
---@field cited any[] the evidence for what the rules are being shown
---@field part? table the part of a message that they are being shown
---@field flawed FlawedRequests
local Judge = {}
Judge.__index = Judge

---@param requirements Requirement[]
---@param role SubjectRole|"both"
---@param revision? string
---@return Judge
function Judge.new(requirements, role, revision)
  local self = setmetatable({
    role = role,
    revision = revision,
    requirements = requirements,
    findings = json.array(),
    by_key = {},
    rules = RuleIndex.of(requirements),
    checks = { client = {}, server = {} },
    checks_of = {},
    subjects = { client = role == "client" or role == "both", server = role == "server" or role == "both" },
    unjudged = { client = false, server = false },
    states = { client = {}, server = {} },
    cited = {},
    broken_in = {},
    provocations = {},
  }, Judge)
  self.flawed = FlawedRequests.new(function(outcome)
    local request = outcome.request
    self.cited[1], self.cited[2] = outcome, nil
    self:show("on_flawed", OTHER[request.from], request, outcome)
  end)
  return self
end

---@param role Role
---@return boolean
function Judge:is_subject(role)
  return self.subjects[role]
end

---@param role SubjectRole
---@return Finding[]
function Judge:findings_of(role)
  return values.filter(self.findings, function(finding)
    return finding.role == role
  end)
end

---@param id string
---@return boolean whether one of the scenario's own checks has had evidence for it
function Judge:has_evidence(id)
  return self.by_key[id .. " " .. self.role .. self.revision] ~= nil
end

---@param id string
---@param role SubjectRole
---@param revision string
---@param ok boolean
---@param detail { expected?: string, observed?: string, evidence: { seq: integer }[], event?: string }
---@return Finding? finding nil if there is none, and this does not count
function Judge:count(id, role, revision, ok, detail)
  local key = id .. " " .. role .. revision
  local finding = self.by_key[key]
  -- What could not have broken it is no evidence for it either.
  if
    self.is_muted or detail.event ~= "check" and self.provocations[values.get(detail.evidence, 1, "seq")]
  then
    return finding
  elseif not finding then
    finding = { id = id, role = role, revision = revision, met = 0, broken = 0 }
    self.by_key[key], self.findings[#self.findings + 1] = finding, finding
  end
  local replay, earlier = self.replay, self.broken_in[finding]
  local is_narrower = replay and earlier and #replay.circumstances < #earlier.circumstances
  if not finding.events or (not ok and (finding.broken == 0 or is_narrower)) then
    finding.events = json.array()
    for i, line in ipairs(detail.evidence) do
      finding.events[i] = line.seq
    end
    if not ok then
      self.broken_in[finding], finding.expected = replay, detail.expected
      finding.circumstances = replay and replay.words
      finding.observed = replay and ("%s; not at first, but %s"):format(detail.observed, replay.words)
        or detail.observed
      finding.evidence = json.array(detail.evidence)
      local rules = self.rules.by_id[id].rules
      -- A server that dies or hangs now and then breaks whichever probe is under way.
      local may_be_of_loss = self.has_lost
        and (detail.event == "check" or rules.on_unanswered or rules.on_flawed)
      finding.if_unrepeated = may_be_of_loss and ANSWERED or nil
    end
    if self.on_first then
      self.on_first(finding, detail.event == "check")
    end
  end
  local tally = ok and "met" or "broken"
  finding[tally] = finding[tally] + 1
  return finding
end

---@param self Judge
---@param rules BoundRules
---@param from Role
---@param revision string
---@return RuleCheck[] checks one for each
local function checks_for(self, rules, from, revision)
  local made, states, checks = self.checks[from][revision] or {}, self.states[from], {}
  for i, requirement in ipairs(rules.requirements) do
    if not made[requirement] then
      states[requirement] = states[requirement] or setmetatable({}, WEAK_KEYS)
      made[requirement] = RuleCheck.new(self, requirement.id, from, revision, states[requirement])
    end
    checks[i] = made[requirement]
  end
  self.checks[from][revision], self.checks_of[rules] = made, checks
  return checks
end

---@alias RuleTarget Message|{ revision: string, channel: Channel, position?: Position }

---@param hook_or_kind string a hook, or the kind of a message
---@param from Role whose conduct is judged
---@param about RuleTarget sets the revision, the transport and the method
---@param first any for the rules
---@param second any
function Judge:show(hook_or_kind, from, about, first, second)
  if self.unjudged[from] then
    return
  end
  local rules = self.rules:binding(hook_or_kind, from, self.subjects[from], about)
  while rules.condition do
    local value = rules.condition(first, second) or false
    rules = rules.by_value[value] or RuleIndex.narrow(rules, value)
  end
  local checks = self.checks_of[rules] or checks_for(self, rules, from, about.revision)
  for i = 1, #rules do
    local check = checks[i]
    rules[i](check, first, second)
    if check.is_spent then
      check:reset()
    end
  end
end

---@param self Judge
---@param message Message
local function show_parts(self, message)
  local found, revision, all = {}, message.revision, payloads.of(message)
  for i = 1, #all do
    local walk = shapes.walk(revision, all[i].shape, self.rules.parts)
    if walk then
      walk(all[i].value, found)
    end
  end
  local about = found[1] and { revision = revision, channel = message.channel, position = found[1] }
  for i = 1, #found, 2 do
    about.position, self.part = found[i], found[i + 1]
    self:show("on_part", message.from, about, self.part, message)
  end
  self.part = nil
end

---A fault in the answer to such a request would be reported in every scenario, and put down to the circumstance.
---What else comes on its stream may have leaked from the scenario, and counts.
---@param self Judge
---@param message Message
---@return boolean
local function is_mere_circumstance(self, message)
  if not self.replay then
    return false
  end
  local cause = message.subscription or message.cause
  local is_own = message.method == protocol.ACKNOWLEDGED
    or cause
      and message.params.progressToken ~= nil
      and message.params.progressToken == cause.meta.progressToken
  local request = message.request or is_own and cause or message
  return request.from == "client" and request.meta[protocol.CIRCUMSTANCE_KEY] ~= nil
end

---@param message Message
function Judge:message(message)
  local from = message.from
  self.is_muted = self.replay and from == "server" and is_mere_circumstance(self, message)
  if from == "client" and message.deliberate and is_mere_circumstance(self, message) then
    self.provocations[message.seq] = true
  end
  self.cited[1], self.cited[2] = message, message.request or message.subscription
  if self.subjects[OTHER[from]] then
    self.flawed:received(message)
  end
  self:show("on_peer_message", OTHER[from], message, message)
  if not (message.deliberate or self.unjudged[from]) then
    self:show(message.kind, from, message, message)
    show_parts(self, message)
  end
  if self.subjects[from] then
    self.flawed:sent(message)
  end
  self.is_muted = nil
end

---@param head { seq: integer, channel: Channel, from: Role }
---@return Evidence[]
local function evidence_of_head(head)
  local channel, from = head.channel, head.from
  local side = channel[from]
  local line = from == "server" and "HTTP " .. side.status or values.clip(side.head:match("^%S* ?%S*"))
  local event = { event = "head", from = from, seq = head.seq, upstream = channel.is_upstream }
  return TrafficLog.cite(event, line):evidence()
end

---@param channel Channel
---@param from Role
---@return table citable
local function head_of(channel, from)
  return { seq = channel[from].seq, channel = channel, from = from, evidence = evidence_of_head }
end

---@param channel Channel
function Judge:http_request(channel)
  local side = channel.client
  if side.seq and not side.deliberate then
    self.cited[1], self.cited[2] = channel.opening or head_of(channel, "client"), nil
    local about = channel.opening or { revision = channel.conversation.revision, channel = channel }
    self:show("on_http_request", "client", about, side, channel)
  end
end

---@param channel Channel whose response's head has come
function Judge:http_exchange(channel)
  local side = channel.server
  if self:is_subject("server") and channel.client.seq and not side.deliberate then
    self.cited[1], self.cited[2] = channel.opening or head_of(channel, "client"), head_of(channel, "server")
    local about = channel.opening or { revision = channel.conversation.revision, channel = channel }
    self:show("on_http_exchange", "server", about, channel)
  end
end

---@param channel Channel
function Judge:http_response(channel)
  self:http_exchange(channel)
  local opening, side = channel.opening, channel.server
  if opening and not side.deliberate then
    self.cited[1], self.cited[2] = opening, head_of(channel, "server")
    self.is_muted = is_mere_circumstance(self, opening)
    self:show("on_http_response", "server", opening, side, opening)
    self.is_muted = nil
  end
end

---@param request Message
---@param why string
---@param event Event
function Judge:unanswered(request, why, event)
  self.has_lost = self.role == "server"
  if self:is_subject("server") and not request.deliberate then
    self.cited[1], self.cited[2] = request, TrafficLog.cite(event)
    self:show("on_unanswered", "server", request, request, why)
  end
  self.flawed:unanswered(request, event)
end

---@param event Event
function Judge:event(event)
  if event.event == "start" then
    self.profiles = self.profiles or event.profiles
  elseif event.event == "check" then
    self:count(
      event.id,
      event.role or self.role --[[@as Role]],
      assert(event.revision or self.revision),
      event.ok,
      event --[[@as table]]
    )
  elseif event.event == "note" and values.get(event.circumstances, "words") then
    self.replay =
      { circumstances = values.array(event.circumstances.names), words = event.circumstances.words }
  elseif event.event == "unmasked" then
    masked_verdicts.apply(self, event)
  elseif event.event == "end" and event.from == "server" and event.how ~= "clean" then
    self.has_lost = self.role == "server"
  end
end

---@param id string
---@return Requirement
function Judge:requirement(id)
  return self.rules.by_id[id] or error(("no requirement is named %s"):format(values.show(id)), 0)
end

return Judge
