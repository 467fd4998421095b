-- The "play" job: one scenario, in one case, revision and transport.
local Context = require("harness.runtime.context")
local Driver = require("harness.runtime.driver")
local Judge = require("harness.runtime.judge")
local Spare = require("harness.runtime.spare")
local Tape = require("harness.runtime.tape")
local catalogue = require("harness.runtime.catalogue")
local host = require("native.host")
local hub = require("native.io")
local library = require("harness.runtime.library")
local tasks = require("harness.runtime.tasks")
local values = require("harness.runtime.values")

---@param t Context
---@param file ScenarioFile
---@return Failure?
local function perform(t, file)
  local declared, case = assert(file.declared), t.job.run.case
  local _, failure = tasks.run(function()
    if t.job.role == "client" then
      t.subject = Driver.start(t)
    end
    declared.run(t, case and declared.cases[case] or {})
    if not t.has_checked and library.checks_of(file, t.tape.judge.requirements)[1] then
      t:skip("the scenario reached none of its checks")
    end
  end)
  if not (failure and failure.message) then
    local closed, trouble = tasks.run(function()
      if t.subject then
        t.subject:close_all()
      end
      for _, client in ipairs(t.clients) do
        client:end_session()
      end
    end)
    failure = closed and failure or trouble
  end
  return failure
end

---@param job Job
---@return table
return function(job)
  local run, requirements = job.run, catalogue.built_in()
  local file = assert(library.load_for(job, requirements))
  if run.transcript then
    host.open_transcript(run.transcript)
  end
  local judge = Judge.new(requirements, job.role, run.revision)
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
    checks = library.checks_of(file, requirements),
    profiles = job.profiles,
  })

  local t = Context.new(job, tape, run.revision, run.transport)
  if job.role == "server" and run.transport == "stdio" then
    t.spare = Spare.new(job.kept --[[@as KeptServer]])
    if run.afresh then
      t.spare:discard()
    end
  end
  local failure = perform(t, file) or {}
  tape:record({ event = "finish", error = failure.message, stop = failure.stop })

  local is_troubled = false
  for _, finding in ipairs(judge.findings) do
    is_troubled = is_troubled or finding.broken > 0
  end
  local is_suspect = is_troubled or failure.message or values.get(failure.stop, "control_failed")
  if is_suspect and t.spare and t.spare.was_used then
    -- What an earlier scenario did to the process must not be held against this one.
    return { repeat_afresh = true }
  end
  local keeper = t.subject or not is_suspect and t.spare
  is_troubled = is_troubled or next(failure) ~= nil
  return tape.redactor:scrub({
    findings = judge.findings,
    error = failure.message,
    stop = failure.stop,
    output = is_troubled and tape.output ~= "" and tape.output or nil,
    traffic = tape.narrator.traffic and tape.narrator.traffic[1] and tape.narrator.traffic,
    duration_ms = math.floor(hub.now() - tape.began),
    subject_lost = failure.subject_lost or tape.connection_lost,
    kept = keeper and not failure.message and keeper:keep() or nil,
  })
end
