-- The `t` that a scenario is given.
local Balancer = require("peers.client.balancer")
local Check = require("harness.lua.rules.check")
local Client = require("peers.client")
local Retries = require("peers.client.retries")
local Server = require("peers.server")
local bounds = require("native.bounds")
local catalogue = require("harness.lua.rules.catalogue")
local coroutines = require("harness.lua.core.coroutines")
local errors = require("harness.lua.core.errors")
local event_loop = require("native.io")
local hangs = require("harness.lua.scenario.hangs")
local host = require("native.host")
local json = require("native.json")
local protocol = require("harness.lua.mcp.protocol")
local session_limit = require("harness.lua.scenario.session_limit")
local stand_ins = require("harness.lua.scenario.stand_ins")
local values = require("harness.lua.core.values")

---@class Stop
---@field verdict "not-exercised"|"not-applicable"
---@field reason string
---@field control_failed? boolean
---@field hung? string the method that it failed by a timeout

---@class Context
---@field revision string
---@field transport "http"|"stdio"
---@field timeout_ms number
---@field subject Driver the client under test
---@field capabilities table those of the server under test
---@field job Job
---@field recorder Recorder
---@field clients Client[]
---@field retries Retries
---@field balancer? Balancer
---@field missed? string what the scenario was to judge and could not
---@field has_timed_out? boolean one of its own waits
---@field reuse? ProcessReuse
---@field renewed_at? number
---@field has_checked? boolean
---@field has_failed_check? boolean
---@field is_replayable? boolean its subject can be put through the scenario again
---@field completes? boolean its clients come back with a request's state by themselves
---@field circumstances? table<string, true> those of this replay; nil in the first play
---@field served? boolean there is no driver to say what the application got
---@field by_hand? boolean and a person works the client, at one address
local Context = {}
Context.__index = Context

Context.NOTHING_CHECKED = "the scenario reached none of its checks"

---@param job Job
---@param recorder Recorder
---@param revision string
---@param transport "http"|"stdio"
---@return Context
function Context.new(job, recorder, revision, transport)
  return setmetatable({
    job = job,
    recorder = recorder,
    revision = revision,
    transport = transport,
    timeout_ms = job.timeout_ms,
    clients = {},
    balancer = Balancer.of(job, recorder),
    retries = Retries.new(job.subject and Retries.IN_SCENARIOS or Retries.IN_DETECTION, job.timeout_ms),
    capabilities = values.object(values.get(job.subject, "capabilities", revision)),
  }, Context)
end

---@param self Context
---@param role Role
---@param call string
local function demand_role(self, role, call)
  if self.job.role ~= role then
    error(("%s is for judging a %s, and the subject is a %s"):format(call, role, self.job.role), 0)
  end
end

---@param options? ServerOptions
---@return ServerOptions options with the defaults of this run
function Context:server_options(options)
  local is_modern = protocol.is_modern(self.revision)
  return values.merge({
    era = is_modern and "modern" or "legacy",
    versions = is_modern and { self.revision } or nil,
    legacy_versions = not is_modern and { self.revision } or nil,
    sse = protocol.revision(self.revision).http_sse and self.transport == "http" and self:has("http-sse")
      or nil,
    timeout_ms = self.timeout_ms,
  }, options)
end

---@param server Server
---@param transport "http"|"stdio"
---@return Server server which the subject can now reach
function Context:expose(server, transport)
  if transport == "http" then
    server:listen(0)
  else
    server:listen_for_relay(self.job.program)
  end
  return server
end

---A scripted server for the client under test to connect to.
---@param options? ServerOptions
---@return Server
function Context:server(options)
  demand_role(self, "client", "t:server")
  return self:expose(Server.new(self.recorder, self:server_options(options)), self.transport)
end

---A scripted client of the server under test. In a legacy revision it has shaken hands, unless
---`handshake` is false.
---@param options? ClientOptions
---@return Client
function Context:client(options)
  demand_role(self, "server", "t:client")
  local job, balancer = self.job, self.balancer
  local client = Client.new(
    self.recorder,
    values.merge({
      revision = self.revision,
      url = balancer and balancer.urls[values.get(options, "replica") or balancer.home] or job.url,
      balancer = balancer,
      command = job.command,
      headers = job.headers,
      timeout_ms = job.timeout_ms,
      startup_ms = job.startup_ms,
      reuse = self.reuse,
      retries = self.retries,
      excluded = job.excluded,
      completes = self.completes,
      known_revision = values.get(job.subject, "revisions", 1),
      sse = job.url and self:has("http-sse", values.get(options, "revision")) or nil,
    }, stand_ins.client_options(self), options)
  )
  table.insert(self.clients, client)
  -- Among replicas, a 404 for a session is a finding.
  if self.completes and not balancer then
    session_limit.watch(self, client)
  end
  if not protocol.is_modern(client.revision) and client.handshake ~= false then
    if client.url or not client.link:inherit(true) then
      self:control(client:initialize())
    end
    client.is_greeted = true
  end
  return client
end

---@param event Event
---@param _ Check the chain that it is of
function Context:record_check(event, _)
  self.has_checked, self.has_failed_check = true, self.has_failed_check or not event.ok
  self.recorder:record(event)
end

---@return boolean
function Context:has_reached_check()
  return self.has_checked == true
end

---@param requirement Requirement
---@return boolean binds whether it does at this revision and on this transport
---@return string? revision that it is judged at, if that may not be the run's
function Context:is_bound_by(requirement)
  if not values.has(requirement.roles, self.job.role) then
    error(("%s does not bind a %s"):format(requirement.id, self.job.role), 0)
  end
  return values.has(requirement.revisions, self.revision)
    and values.has(requirement.transports, self.transport)
end

---Begins a chain of assertions. With nothing cited, the evidence is the latest traffic. A
---requirement that does not bind this revision or transport is passed over.
---@param id string
---@param ... any messages and outcomes to cite
---@return Check
function Context:check(id, ...)
  local judge = self.recorder.judge --[[@as Judge]]
  local binds, revision = self:is_bound_by(judge:requirement(id))
  local cites_own = select("#", ...) > 0
  return Check.new(function(check, ok, expected, observed)
    if binds then
      local cited = (cites_own or check.is_specific) and check.cited or self.recorder.traffic_log.recent
      local evidence = ok and judge:has_evidence(id) and {} or Check.evidence_of(cited)
      for i, line in ipairs(ok and evidence or {}) do
        evidence[i] = { seq = line.seq, text = line.text }
      end
      self:record_check({
        event = "check",
        id = id,
        revision = revision,
        ok = ok,
        expected = not ok and expected or nil,
        observed = not ok and observed or nil,
        evidence = json.array(evidence),
      }, check)
    end
  end, {}):cite(...)
end

---Ends the scenario: what it meant to check applies, but could not be brought about.
---@param reason string what would exercise it
function Context:skip(reason)
  errors.raise({ stop = { verdict = "not-exercised", reason = reason } })
end

---Lets the scenario go on, but keeps the run from passing: something that was asked for cannot be judged.
---@param reason string
function Context:miss(reason)
  self.missed = self.missed and self.missed .. "; " .. reason or reason
end

---Ends the scenario: the subject does not claim what it is about.
---@param reason string
function Context:not_applicable(reason)
  errors.raise({ stop = { verdict = "not-applicable", reason = reason } })
end

---Ends the scenario unless an ordinary exchange succeeded, since a probe would then prove nothing.
---@generic T: Outcome
---@param outcome T
---@return T
function Context:control(outcome)
  ---@cast outcome Outcome
  if not outcome.ok then
    local reason = "an ordinary exchange did not succeed: " .. outcome:describe()
    local hung = hangs.method_of(outcome --[[@as Call]])
    errors.raise({ stop = { verdict = "not-exercised", reason = reason, control_failed = true, hung = hung } })
  end
  return outcome
end

---Ends the scenario unless the client made a request that it was told to make.
---@param call? ServerCall
---@return ServerCall
function Context:arrived(call)
  if not call then
    local reason = "a request that the driver was told to make never reached the server"
    errors.raise({ stop = { verdict = "not-exercised", reason = reason, control_failed = true } })
  end
  return call --[[@as ServerCall]]
end

---@param feature string
---@param revision? string by default, the run's
---@return boolean
function Context:has(feature, revision)
  return values.has(values.get(self.job.subject, "features", revision or self.revision), feature)
end

---@param version integer
---@return boolean whether a scenario may ask what that version added to it, or --catalogue names an earlier one
function Context:catalogue_has(version)
  return catalogue.has_version(version, self.job.catalogue)
end

---@param among? string[] the revisions that the scenario covers, if not all
---@return boolean whether no newer revision of this era is judged
function Context:is_newest_of_era(among)
  local chosen = values.get(self.job.chosen_revisions, 1) and self.job.chosen_revisions
  return not values.filter(self.job.subject.revisions, function(revision)
    return values.has(chosen or protocol.REVISIONS, revision)
      and values.has(among or protocol.REVISIONS, revision)
      and protocol.is_modern(revision) == protocol.is_modern(self.revision)
      and protocol.is_later(revision, self.revision)
  end)[1]
end

---@param name string
---@return number value what --set gave, or else the default that a requirement declares
function Context:setting(name)
  return self.job.settings[name]
    or assert(self.recorder.judge.rules.settings[name], "no requirement has that setting")
end

---@param name string
---@return boolean whether the server has that fixture, or a tool that stands in for it
function Context:has_fixture(name)
  return values.has(values.get(self.job.subject, "fixtures", self.revision), name)
    or self:stand_in(name) ~= nil
end

---A call of such a fixture goes to that tool, whose texts are its own.
---@param name string a fixture's
---@return StandIn?
function Context:stand_in(name)
  return stand_ins.for_fixture(self.job, self.revision, name)
end

---@return boolean whether the server exists to be tested, and so has no other users
function Context:is_fixture_server()
  return values.get(self.job.subject, "fixtures", self.revision, 1) ~= nil
end

---Ends the scenario unless the server has this fixture tool or prompt, and it may be used.
---@param name string
---@return string name
function Context:fixture(name)
  if not self:has_fixture(name) then
    local role = stand_ins.ROLE_OF[name]
    self:skip(
      ("needs a fixture server that has %s%s"):format(
        name,
        role and (', or the stand-in "%s"'):format(role) or ""
      )
    )
  end
  return name
end

---@generic T
---@param ready fun(): T?
---@param timeout_ms? number
---@return T? value nil if the time ran out
function Context:wait(ready, timeout_ms)
  timeout_ms = timeout_ms or self.timeout_ms
  local value = self.retries:wait(ready, timeout_ms)
  if not value and not self.by_hand then
    self.has_timed_out = true
    self.recorder:record({ event = "timeout", waited_ms = timeout_ms })
  end
  return value
end

---For a long scenario, each time that it gets on: its time counts from now.
function Context:renew_deadline()
  self.renewed_at = event_loop.now()
  self.retries:renew(self.timeout_ms)
  bounds.renew_deadline()
end

---@param ms number what is enough under the default --timeout
---@return integer ms as much more as --timeout is longer
function Context:scaled(ms)
  return coroutines.scaled(ms)
end

---For playing a slow peer. To learn that something did not happen, make a further request instead.
---@param ms number
function Context:pause(ms)
  coroutines.pause(ms)
end

---@param text string an observation for the transcript
function Context:note(text)
  self.recorder:record({ event = "note", message = tostring(text) })
end

---@param text string for the user, among the run's notices
function Context:notice(text)
  self.recorder:record({ event = "note", message = tostring(text), notice = true })
end

---Stops a replica and starts it again. Only a scenario that needs "restart" is played alone, and so may.
---@param replica integer
function Context:restart(replica)
  assert(self.job.is_alone and self:has("restart"), 't:restart is for a scenario that needs "restart"')
  assert(self.job.urls[replica], "there is no such replica")
  self:note(("replica %d is restarted"):format(replica))
  local problem = host.restart_replica(replica)
  self:renew_deadline()
  if problem ~= "" then
    local reason = ("replica %d could not be started again: %s"):format(replica, problem)
    errors.raise({ stop = { verdict = "not-exercised", reason = reason, control_failed = true } })
  end
end

return Context
