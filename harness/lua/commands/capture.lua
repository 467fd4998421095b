-- Traffic that is judged outside a scenario run: served, proxied or read from a
-- file. It learns who the subjects are from what they say, and gives the engine its runs.
local GatewayJudge = require("harness.lua.rules.gateway_judge")
local Judge = require("harness.lua.rules.judge")
local Omissions = require("harness.lua.trace.omissions")
local Recorder = require("harness.lua.trace.recorder")
local UnscriptedFilter = require("harness.lua.trace.unscripted")
local catalogue = require("harness.lua.rules.catalogue")
local coroutines = require("harness.lua.core.coroutines")
local declaration = require("harness.lua.rules.declaration")
local host = require("native.host")
local json = require("native.json")
local masked_verdicts = require("harness.lua.rules.masked_verdicts")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

local META, get = protocol.META, values.get

---The members of a transcript's first event.
---@class Start
---@field scenario string
---@field role SubjectRole|"both"
---@field transport "http"|"stdio"
---@field revision? string
---@field origin? string
---@field endpoint? string
---@field subject? Subject
---@field checks? string[]
---@field profiles? string[]

---@class Capture
---@field job Job
---@field start Start
---@field judge Judge
---@field unscripted? UnscriptedFilter
---@field omissions Omissions
---@field recorder Recorder
---@field identities table<Role, any>
---@field revision string the latest that a message was judged by
---@field spoken table<Role, table<string, true>> the revisions of its messages, other than refusals
---@field transcript? string its path under the folder for reports
local Capture = {}
Capture.__index = Capture

---@param self Capture
---@param message Message
local function note_sender(self, message)
  local from, revision = message.from, message.revision
  if not self.identities[from] then
    local identity = message.meta[from == "client" and META.client_info or META.server_info]
      or message.body[from .. "Info"]
    self.identities[from] = type(get(identity, "name")) == "string" and identity or nil
  end
  self.spoken[from][revision] = self.spoken[from][revision] or message.kind ~= "error" or nil
  self.revision = revision ~= self.revision and protocol.is_known(revision) and revision or self.revision
end

---@param job Job
---@param requirements Requirement[]
---@param start Start
---@param options RecorderOptions
---@return Capture
function Capture.new(job, requirements, start, options)
  local kind = start.role == "gateway" and GatewayJudge or Judge
  local judge = kind.new(requirements, start.role, start.revision)
  judge.profiles = job.profiles[1] and job.profiles or start.profiles
  -- The plain server has no script whose mistakes the rules could find, and its clients' faults must not end it.
  -- A recorded script was held to the rules of its day, and its transcript says how that went.
  if job.job == "check" or values.has({ "serve", "host" }, start.scenario) and not start.checks then
    for _, side in pairs(judge.sides or { judge }) do
      side.unjudged = { client = not side.subjects.client, server = not side.subjects.server }
    end
  end
  local omissions = Omissions.new()
  local unscripted = start.role == "both"
      and UnscriptedFilter.new(judge, omissions, start.endpoint, start.origin)
    or nil
  local self = setmetatable({ job = job, start = start, judge = judge, unscripted = unscripted }, Capture)
  self.omissions, self.identities, self.revision = omissions, {}, protocol.MODERN
  self.spoken = { client = {}, server = {} }
  self.recorder = Recorder.new(values.merge(options, {
    revision = start.revision,
    judge = unscripted or judge,
    verbose = job.verbose,
    job = job,
    endless = true,
    on_message = function(message)
      note_sender(self, message)
    end,
  }))
  if unscripted then
    unscripted.decoder = self.recorder.decoder
  end
  self.recorder.decoder.on_unreadable = function(channel, problem)
    if unscripted then
      unscripted:unreadable(channel, problem)
    else
      omissions:note("unreadable", problem)
    end
  end
  return self
end

---@param text string a line for the person who is watching
function Capture:say(text)
  io.stderr:write(host.printable(self.recorder.redactor:scrub(text)), "\n")
end

---@param id string
---@return string? profile the requirement's, if that was not asked for
function Capture:missing_profile(id)
  local requirement = self.judge:requirement(id)
  local chosen = values.filter(requirement.chosen_by or { requirement.profile, "all" }, function(profile)
    return values.has(self.job.profiles, profile)
  end)
  local is_judged = chosen[1] or catalogue.is_default(requirement, self.job.catalogue)
  return not is_judged and requirement.profile or nil
end

---@param finding Finding
---@param is_own boolean
function Capture:announce(finding, is_own)
  if self:missing_profile(finding.id) then
    return
  elseif finding.expected then
    local label = self.judge:requirement(finding.id).level == "SHOULD" and "WARN" or "FAIL"
    self:say(
      ("%s  %s (%s): expected %s; observed %s"):format(
        label,
        finding.id,
        finding.role,
        finding.expected,
        finding.observed
      )
    )
  elseif is_own then
    self:say("pass  " .. finding.id)
  end
end

---Begins a capture of live traffic, which is shown as it passes.
---@param job Job
---@param requirements Requirement[]
---@param start Start
---@return Capture
function Capture.live(job, requirements, start)
  local self = Capture.new(job, requirements, start, { stream = io.stderr, whole_lines = true })
  self.judge.on_first = function(finding, is_own)
    self:announce(finding, is_own)
  end
  self.omissions.on_first = function(text)
    self:say("So far: " .. text)
  end
  if job.transcript then
    self.transcript = job.transcript
    host.open_transcript(job.out .. "/" .. self.transcript)
  end
  self.recorder:start(values.merge(start, { profiles = job.profiles }))
  return self
end

---Tells where a client can connect, on standard output unless a report is to be read from that.
---@param url string
function Capture:publish_url(url)
  local stream = self.job.format == "text" and io.stdout or io.stderr
  stream:write(url, "\n"):flush()
end

---@return fun(): boolean has_come whether SIGINT, SIGTERM or SIGHUP has
function Capture.watch_signals()
  local has_come = false
  coroutines.watch(0, function()
    has_come = true
  end)
  return function()
    return has_come
  end
end

---A side that only refused a revision, as a legacy server does a probe, does not speak it. What it broke
---in doing so still counts.
---@param self Capture
---@param role SubjectRole
---@return string[] revisions newest first
local function revisions_of(self, role)
  local counted, judged = values.merge(self.spoken[role]), {}
  counted[self.start.revision or ""] = true
  for _, finding in ipairs(self.judge:findings_of(role)) do
    counted[finding.revision] = counted[finding.revision] or finding.broken > 0
    judged[finding.revision] = true
  end
  local function among(set)
    return values.filter(protocol.REVISIONS, function(revision)
      return set[revision]
    end)
  end
  return among(counted)[1] and among(counted) or among(judged)
end

---@type fun(requirements: Requirement[]): string[]
local all_features = values.once_in_a_row(function(requirements)
  return values.keys(declaration.needs(requirements))
end)

---Nothing says what such a subject claims, so whatever it did not show is merely not exercised.
---@param role SubjectRole
---@return Subject
function Capture:subject_of(role)
  if self.start.subject then
    return self.start.subject
  end
  local features = {}
  for _, revision in ipairs(protocol.REVISIONS) do
    features[revision] = all_features(self.judge.requirements)
  end
  local identity = self.identities[role]
  local version = get(identity, "version")
  return {
    name = get(identity, "name") or "",
    version = type(version) == "string" and version or "",
    revisions = revisions_of(self, role),
    transports = { self.start.transport },
    features = features,
  }
end

---@param ending { error?: string, stop?: Stop }
---@return table[] runs one for each role that was judged
function Capture:runs(ending)
  local runs, start = json.array(), self.start
  for i, role in ipairs(declaration.roles({ role = start.role })) do
    runs[i] = self.recorder.redactor:scrub({
      name = start.scenario,
      role = role,
      revision = start.revision or self.revision,
      transport = start.transport,
      transcript = self.transcript,
      checks = start.checks,
      profiles = start.profiles,
      subject = self:subject_of(role),
      findings = self.judge:findings_of(role),
      error = ending.error,
      stop = ending.stop,
    })
  end
  return runs
end

---@return string[] problems what could not be judged, once the traffic has ended
function Capture:problems()
  self.omissions.on_first = nil
  if self.unscripted then
    self.unscripted:conclude()
  end
  return json.array(self.recorder.redactor:scrub(self.omissions:list()))
end

---Ends a live capture.
---@param ending { error?: string, stop?: Stop }
---@return table answer
function Capture:conclude(ending)
  masked_verdicts.record(self.recorder, self.judge)
  self.recorder:record({ event = "finish", error = ending.error, stop = ending.stop })
  return { runs = self:runs(ending), problems = self:problems() }
end

return Capture
