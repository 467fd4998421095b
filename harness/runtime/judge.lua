-- Shows the traffic to the rules, and gathers what they and the scenario's own checks find.
local Check = require("harness.runtime.check")
local Narrator = require("harness.runtime.narrator")
local Rules = require("harness.runtime.rules")
local json = require("native.json")
local locate = require("harness.runtime.locate")
local protocol = require("peers.protocol")
local values = require("harness.runtime.values")

---What one scenario run showed of one requirement. The evidence is of the first break, or failing
---that of the first time it was met.
---@class Finding
---@field id string
---@field role Role
---@field revision string
---@field met integer
---@field broken integer
---@field events? integer[]
---@field expected? string
---@field observed? string
---@field evidence? Evidence[]

---@class Judge
---@field role Role|"both" the subject's
---@field revision? string that of the scenario's own checks
---@field on_first? fun(finding: Finding, is_own: boolean) told when one is first met, and first broken
---@field on_break? fun(id: string, role: Role, evidence: Evidence[]) told each time that a rule is broken
---@field requirements Requirement[]
---@field findings Finding[]
---@field by_key table<string, Finding>
---@field rules Rules
---@field checks table<string, table<Requirement, Check>> by role and revision
---@field states table<string, table>
local Judge = {}
Judge.__index = Judge

---@param requirements Requirement[]
---@param role Role|"both"
---@param revision? string
---@return Judge
function Judge.new(requirements, role, revision)
  return setmetatable({
    role = role,
    revision = revision,
    requirements = requirements,
    findings = json.array(),
    by_key = {},
    rules = Rules.of(requirements),
    checks = {},
    states = {},
  }, Judge)
end

---@param role Role
---@return boolean
function Judge:is_subject(role)
  return self.role == role or self.role == "both"
end

---@param role Role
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
---@param role Role
---@param revision string
---@param ok boolean
---@param detail fun(): { expected?: string, observed?: string, evidence: Evidence[], event?: string }
---@return Finding
function Judge:count(id, role, revision, ok, detail)
  local key = id .. " " .. role .. revision
  local finding = self.by_key[key]
  if not finding then
    finding = { id = id, role = role, revision = revision, met = 0, broken = 0 }
    self.by_key[key], self.findings[#self.findings + 1] = finding, finding
  end
  if not finding.events or (not ok and finding.broken == 0) then
    local first = detail()
    finding.events = json.array()
    for i, line in ipairs(first.evidence) do
      finding.events[i] = line.seq
    end
    if not ok then
      finding.expected, finding.observed = first.expected, first.observed
      finding.evidence = json.array(first.evidence)
    end
    if self.on_first then
      self.on_first(finding, first.event == "check")
    end
  end
  local tally = ok and "met" or "broken"
  finding[tally] = finding[tally] + 1
  return finding
end

---@param id string
---@return fun(check: Check, ok: boolean, expected?: string, observed?: string)
local function blame_harness(id)
  return function(check, ok, expected, observed)
    if not ok then
      local evidence = Check.evidence_of(check.cited)
      local words = "the script's own traffic breaks %s (expected %s, observed %s, in #%d); mark it "
        .. "deliberate if it is meant to"
      locate.raise({ message = words:format(id, expected, observed, evidence[#evidence].seq) })
    end
  end
end

---Of a pass only the numbers of the events are kept, so there is no need to put them into words.
---@param cited any[]
---@return { seq: integer }[]
local function positions_of(cited)
  local first, second = cited[1], cited[2]
  if cited[3] or not first.seq or (second and not second.seq) then
    return Check.evidence_of(cited)
  end
  return second and second.seq < first.seq and { second, first } or cited
end

---@param requirement Requirement
---@param from Role
---@param revision string
---@return Check
function Judge:new_check(requirement, from, revision)
  local id = requirement.id
  local finding
  local function report(chain, ok, expected, observed)
    if ok and finding then
      finding.met = finding.met + 1
      return
    elseif not ok and self.on_break then
      self.on_break(id, from, Check.evidence_of(chain.cited))
    end
    finding = self:count(id, from, revision, ok, function()
      local evidence = ok and positions_of(chain.cited) or Check.evidence_of(chain.cited)
      return { expected = expected, observed = observed, evidence = evidence }
    end)
  end
  local check = Check.new(self:is_subject(from) and report or blame_harness(id), {})
  local key = id .. " " .. from
  -- What a rule notes about a message or a conversation goes when that does.
  self.states[key] = self.states[key] or setmetatable({}, { __mode = "k" })
  check.state, check.is_of_subject = self.states[key], self:is_subject(from)
  return check
end

---HTTP+SSE can carry any legacy revision, so the revision does not tell which HTTP rules apply.
---@param requirement Requirement
---@return boolean
local function is_of_streamable_http(requirement)
  return not requirement.transports[2] and requirement.revisions[1] ~= protocol.HTTP_SSE
end

---@alias Occasion { revision: string, channel: Channel, method?: string, request?: Message }

---@param hook string
---@param from Role whose conduct is judged
---@param about Occasion sets the revision, the transport and the method
---@param first any evidence
---@param second any
---@param ... any for the rules
function Judge:show(hook, from, about, first, second, ...)
  local revision, is_subject = about.revision, self:is_subject(from)
  local method = about.method or about.request and about.request.method
  local key = from .. revision
  local checks = self.checks[key] or {}
  self.checks[key] = checks
  for _, requirement in ipairs(self.rules:binding(hook, from, revision, about.channel.transport, method)) do
    -- The harness keeps to the specification, and not to every profile's taste.
    local is_bound = is_subject or not (requirement.profile or requirement.file)
    if is_bound and not (about.channel.is_sse and is_of_streamable_http(requirement)) then
      local check = checks[requirement] or self:new_check(requirement, from, revision)
      local cited = check.cited[3] and {} or check.cited
      checks[requirement], check.broken, check.cited, cited[1], cited[2] = check, nil, cited, first, second
      requirement.rules[hook](check, ...)
    end
  end
end

---@param message Message
function Judge:message(message)
  local from, related = message.from, message.request or message.subscription
  self:show("on_peer_message", from == "client" and "server" or "client", message, message, related, message)
  if message.deliberate then
    return
  end
  self:show("on_message", from, message, message, related, message)
  if message.kind ~= "invalid" then
    self:show("on_" .. message.kind, from, message, message, related, message)
  end
  if message.kind == "result" or message.kind == "error" then
    self:show("on_response", from, message, message, related, message)
  end
end

---@param channel Channel
function Judge:http_request(channel)
  local side = channel.client
  if side.seq and not side.deliberate then
    local line = values.clip(side.head:match("^%S* ?%S*"))
    local head = channel.opening or Narrator.cite({ event = "head", from = "client", seq = side.seq }, line)
    local about = channel.opening or { revision = channel.conversation.revision, channel = channel }
    self:show("on_http_request", "client", about, head, nil, side, channel)
  end
end

---@param channel Channel
function Judge:http_response(channel)
  local opening, side = channel.opening, channel.server
  if opening and not side.deliberate then
    local head = Narrator.cite({ event = "head", from = "server", seq = side.seq }, "HTTP " .. side.status)
    self:show("on_http_response", "server", opening, opening, head, side, opening)
  end
end

---@param request Message
---@param why string
---@param event Event
function Judge:unanswered(request, why, event)
  if self:is_subject("server") and not request.deliberate then
    self:show("on_unanswered", "server", request, request, Narrator.cite(event), request, why)
  end
end

---@param event Event
function Judge:event(event)
  if event.event == "check" then
    self:count(event.id, self.role --[[@as Role]], assert(self.revision), event.ok, function()
      return event --[[@as { evidence: Evidence[] }]]
    end)
  end
end

---@param id string
---@return Requirement
function Judge:requirement(id)
  return self.rules.by_id[id] or error(("no requirement is named %s"):format(values.show(id)), 0)
end

return Judge
