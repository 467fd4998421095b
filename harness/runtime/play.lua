-- The "play" job: one scenario, in one case, revision and transport.
local Context = require("harness.runtime.context")
local Driver = require("harness.runtime.driver")
local Judge = require("harness.runtime.judge")
local Spare = require("harness.runtime.spare")
local Tape = require("harness.runtime.tape")
local catalogue = require("harness.runtime.catalogue")
local hangs = require("harness.runtime.hangs")
local host = require("native.host")
local hub = require("native.io")
local library = require("harness.runtime.library")
local perform = require("harness.runtime.perform")
local values = require("harness.runtime.values")

---Plays the scenario against one kind of subject. It calls `begin` when the recording is to start.
---@alias Player fun(job: Job, file: ScenarioFile, begin: fun(): Tape): Failure?, Keeper?

---@alias Keeper { keep: (fun(self: any): table?), served?: string[] }

---@type Player
local function play_client(job, file, begin)
  local t = Context.new(job, begin(), job.run.revision, job.run.transport)
  local failure = perform(t, file, function()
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
  function t.tape.on_message(message)
    watch_for_hangs(job, message)
  end
  t.spare = Spare.new(job.run.name, job.kept --[[@as KeptServer]])
  local failure = perform(t, file, function()
    if job.run.afresh then
      t.spare:discard()
    end
  end)
  return failure, t.spare
end

---@param job Job
---@param file ScenarioFile
---@param judge Judge
---@return Tape
local function start_tape(job, file, judge)
  local run = job.run
  if run.transcript then
    host.open_transcript(run.transcript)
  end
  local tape = Tape.new({
    revision = run.revision,
    judge = judge,
    verbose = job.verbose,
    headers = job.headers,
    keep_secrets = job.keep_secrets,
  })
  tape:start({
    scenario = run.name,
    role = job.role,
    revision = run.revision,
    transport = run.transport,
    subject = job.subject,
    checks = library.checks_of(file, judge.requirements),
    profiles = job.profiles,
  })
  return tape
end

---@param job Job
---@return table
return function(job)
  local requirements = catalogue.built_in()
  local file = assert(library.load_for(job, requirements))
  local judge, tape = Judge.new(requirements, job.role, job.run.revision), nil
  local play = job.official_driver and require("harness.runtime.official.play")
    or job.role == "client" and play_client
    or play_server
  local failure, keeper = play(job, file, function()
    tape = start_tape(job, file, judge)
    return tape
  end)
  ---@cast tape Tape
  failure = failure or {}
  tape:record({ event = "finish", error = failure.message, stop = failure.stop })

  local has_failed_control = values.get(failure.stop, "control_failed")
  local is_troubled = failure.message or has_failed_control
  for i, finding in ipairs(judge.findings) do
    is_troubled = is_troubled or finding.broken > 0
    judge.findings[i] = finding.broken > 0 and tape.redactor:scrub(finding) or finding
  end
  local may_keep = keeper and not failure.message and not (has_failed_control and job.role == "server")
  local answer = tape.redactor:scrub({
    error = failure.message,
    stop = failure.stop,
    output = (is_troubled or failure.stop) and tape.output ~= "" and tape.output or nil,
    traffic = tape.narrator.traffic and tape.narrator.traffic[1] and tape.narrator.traffic,
    duration_ms = math.floor(hub.now() - tape.began),
    subject_lost = failure.subject_lost or tape.connection_lost,
  })
  answer.waits = values.merge(hangs.waits(job), { hung = values.get(failure.stop, "hung") })
  answer.after = keeper and keeper.served
  answer.findings, answer.kept = judge.findings, may_keep and assert(keeper):keep() or nil
  return answer
end
