-- The "play" job: one scenario, in one case, revision and transport.
local Context = require("harness.lua.scenario.context")
local Driver = require("harness.lua.scenario.driver")
local GatewayJudge = require("harness.lua.rules.gateway_judge")
local Judge = require("harness.lua.rules.judge")
local Migration = require("harness.lua.commands.server.migration")
local ProcessReuse = require("harness.lua.scenario.process_reuse")
local Recorder = require("harness.lua.trace.recorder")
local catalogue = require("harness.lua.rules.catalogue")
local event_loop = require("native.io")
local execute = require("harness.lua.scenario.execute")
local hangs = require("harness.lua.scenario.hangs")
local host = require("native.host")
local loader = require("harness.lua.scenario.loader")
local masked_verdicts = require("harness.lua.rules.masked_verdicts")
local values = require("harness.lua.core.values")

---Plays the scenario against one kind of subject. It calls `begin` when the recording is to start.
---@alias Player fun(job: Job, file: ScenarioFile, begin: fun(): Recorder): Failure?, Reusable?

---@alias Reusable { keep: (fun(self: any): table?), served?: string[] }

---@type Player
local function play_client(job, file, begin)
  local t = Context.new(job, begin(), job.run.revision, job.run.transport)
  t.is_replayable = true
  local failure = execute(t, file, function()
    t.subject = Driver.start(t)
  end)
  return failure, t.subject
end

---@param job Job
---@param message Message
local function watch_for_hangs(job, message)
  local request = message.from == "client" and message or message.request
  if not request or request.kind ~= "request" or request.deliberate then
    return
  elseif request == message then
    -- On stdio, the server may have to start first.
    hangs.watch(job, request, function()
      return request.response or request.cancelled
    end, job.url and job.timeout_ms or job.startup_ms)
  else
    hangs.note(job, request, true)
  end
end

---@type Player
local function play_server(job, file, begin)
  local t = Context.new(job, begin(), job.run.revision, job.run.transport)
  function t.recorder.on_message(message)
    watch_for_hangs(job, message)
  end
  t.is_replayable, t.completes = true, file.is_built_in
  t.reuse = ProcessReuse.new(job.run.name, job.kept --[[@as KeptServer]])
  local failure = execute(t, file, function()
    if job.fresh_process then
      t.reuse:discard()
    end
  end)
  return failure, t.reuse
end

---@param job Job
---@param file ScenarioFile
---@param judge Judge
---@return Recorder
local function start_recorder(job, file, judge)
  local run = job.run
  if run.transcript then
    host.open_transcript(job.out .. "/" .. run.transcript)
  end
  local recorder = Recorder.new({
    revision = run.revision,
    judge = judge,
    verbose = job.verbose,
    job = job,
    hides_content = job.role == "server"
      and not job.keep_content
      and not job.fixtures
      and not values.get(job.subject.fixtures, run.revision, 1),
  })
  recorder:start({
    scenario = run.name,
    role = job.role,
    revision = run.revision,
    transport = run.transport,
    subject = job.subject,
    checks = loader.checks_of(file, judge.requirements),
    profiles = job.profiles,
  })
  return recorder
end

---@param job Job
---@return table
return function(job)
  local requirements = catalogue.built_in()
  local file = assert(loader.load_for(job, requirements))
  local kind = job.role == "gateway" and GatewayJudge or Judge
  local judge, recorder = kind.new(requirements, job.role, job.run.revision), nil
  local play = (job.host or job.official_driver) and require("harness.lua.commands.client.host.play")
    or job.role == "gateway" and require("harness.lua.commands.gateway.play")
    or job.role == "client" and play_client
    or play_server
  local migration = job.role == "server" and Migration.of(job.subject, job.run.revision) or nil
  local failure, reusable = play(job, file, function()
    recorder = start_recorder(job, file, judge)
    recorder.observer = migration
    return recorder
  end)
  ---@cast recorder Recorder
  failure = failure or {}
  masked_verdicts.record(recorder, judge)
  recorder:record({ event = "finish", error = failure.message, stop = failure.stop })

  local has_failed_control = values.get(failure.stop, "control_failed")
  local is_troubled = failure.message or has_failed_control
  for i, finding in ipairs(judge.findings) do
    is_troubled = is_troubled or finding.broken > 0
    finding.output = recorder.stderr_log:around(finding.evidence, recorder.has_crashed)
    judge.findings[i] = finding.broken > 0 and recorder.redactor:scrub(finding) or finding
  end
  local may_keep = reusable and not failure.message and not (has_failed_control and job.role == "server")
  local answer = recorder.redactor:scrub({
    error = failure.message,
    stop = failure.stop,
    notices = recorder.notices,
    output = (is_troubled or failure.stop) and recorder.output ~= "" and recorder.output or nil,
    traffic = recorder.traffic_log.traffic
      and recorder.traffic_log.traffic[1]
      and recorder.traffic_log.traffic,
    duration_ms = math.floor(event_loop.now() - recorder.began),
    subject_lost = failure.subject_lost or recorder.connection_lost,
  })
  local waits = hangs.waits(job)
  answer.waits = {
    answered = values.keys(waits.answered),
    timed_out = values.keys(waits.timed_out),
    hung = values.get(failure.stop, "hung"),
  }
  answer.subject = migration and { migration = migration:report(recorder.redactor) }
  answer.reused_after = reusable and reusable.served
  answer.findings, answer.kept = judge.findings, may_keep and assert(reusable):keep() or nil
  return answer
end
