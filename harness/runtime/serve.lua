-- The "serve" job: plays a scenario's server for whatever connects.
local Hearing = require("harness.runtime.hearing")
local Stage = require("harness.runtime.serve.stage")
local catalogue = require("harness.runtime.catalogue")
local library = require("harness.runtime.library")
local locate = require("harness.runtime.locate")
local protocol = require("peers.protocol")
local tasks = require("harness.runtime.tasks")

---@type ScenarioDeclaration
local WELL_BEHAVED = {
  title = "A well-behaved server of both eras",
  run = function(t)
    t:server({ era = "dual" })
  end,
}

---@param stage Stage
---@param declared ScenarioDeclaration
---@param case table
---@return Stop? stop why the latest round that had a client ended early
local function play_rounds(stage, declared, case)
  local stop
  local is_first = true
  repeat
    local ok, failure = locate.try(declared.run, stage, case)
    if not ok and failure.message then
      error(failure, 0)
    end
    local had_client = stage:end_round()
    stop = not ok and (had_client or is_first) and failure.stop or stop
    is_first = false
    -- On stdio a new connection is a new process, and a mock that awaits no client has no rounds.
    local is_repeatable = had_client and stage.transport == "http" and not stage.is_over
    if is_repeatable then
      stage.hearing:say("The scenario is over, and starts again with the next connection.")
    end
  until not is_repeatable
  return stop
end

---@param job Job
---@return table
return function(job)
  local requirements = catalogue.built_in()
  local file, run = library.load_for(job, requirements), job.run
  local declared = file and file.declared or WELL_BEHAVED
  local checks = file and library.checks_of(file, requirements)
  local hearing = Hearing.live(job, requirements, {
    scenario = run and run.name or "serve",
    role = "client",
    revision = run and run.revision or protocol.MODERN,
    transport = job.port and "http" or "stdio",
    checks = checks,
  })
  local stage, stop = Stage.new(hearing), nil
  hearing:say(declared.title or hearing.start.scenario)
  local _, failure = tasks.run(function()
    stop = play_rounds(stage, declared, run and run.case and declared.cases[run.case] or {})
    if stop and not stage.is_over then
      hearing:say("The scenario goes no further: " .. stop.reason)
    end
    if stop and not stage.current then
      stage:server({ era = "dual" })
    end
    stage:wait_until_over()
  end)
  if stage.mistake then
    return { mistake = stage.mistake }
  elseif stage.has_checked or not (checks and checks[1]) then
    stop = nil
  else
    local reason = stop and stop.reason or "what it checks can only be learned from a driver's report"
    stop = { verdict = "not-exercised", reason = reason }
  end
  return hearing:conclude({ error = failure and failure.message, stop = stop })
end
