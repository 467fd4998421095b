-- The "serve" job: plays a scenario's server for whatever connects.
local Capture = require("harness.lua.commands.capture")
local ServeContext = require("harness.lua.commands.serve.context")
local catalogue = require("harness.lua.rules.catalogue")
local coroutines = require("harness.lua.core.coroutines")
local errors = require("harness.lua.core.errors")
local loader = require("harness.lua.scenario.loader")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---@type ScenarioDeclaration
local WELL_BEHAVED = {
  title = "A well-behaved server of both eras",
  run = function(t)
    t:server({ era = "dual", strict = true })
  end,
}

---@param context ServeContext
---@param declared ScenarioDeclaration
---@param case table
---@return Stop? stop why the latest round that had a client ended early
---@return boolean was_played whether any round had a client and went to its end
local function play_rounds(context, declared, case)
  local stop
  local was_played = false
  local is_first = true
  repeat
    local ok, failure = errors.try(declared.run, context, case)
    if not ok and failure.message then
      error(failure, 0)
    end
    local had_client = context:end_round()
    stop = not ok and (had_client or is_first) and failure.stop or stop
    is_first, was_played = false, was_played or (ok and had_client)
    -- On stdio a new connection is a new process, and a mock that awaits no client has no rounds.
    local is_repeatable = had_client and context.transport == "http" and not context.is_over
    if is_repeatable then
      context.capture:say("The scenario is over, and starts again with the next connection.")
    end
  until not is_repeatable
  return stop, was_played
end

---A scenario of which nothing was judged, or that never got past a control, is not a pass.
---@param context ServeContext
---@param stop? Stop
---@param was_played boolean
---@return Stop?
local function verdict_on(context, stop, was_played)
  local capture = context.capture
  local checks = capture.start.checks or {}
  local is_judged, profile = not checks[1], nil
  for _, finding in ipairs(capture.judge.findings) do
    if values.has(checks, finding.id) then
      local missing = capture:missing_profile(finding.id)
      is_judged, profile = is_judged or not missing, profile or missing
    end
  end
  local got_far_enough = was_played or not stop or (context.has_checked and not stop.control_failed)
  if is_judged and got_far_enough then
    return nil
  end
  local reason = not was_played and stop and stop.reason
    or profile and "what it checks needs --profile " .. profile
    or "the client did not do what it checks, or only a driver's report could show it"
  return { verdict = "not-exercised", reason = reason, control_failed = true }
end

---@param job Job
---@return table
return function(job)
  local requirements = catalogue.built_in()
  local file, run = loader.load_for(job, requirements), job.run
  local declared = file and file.declared or WELL_BEHAVED
  local checks = file and loader.checks_of(file, requirements)
  local capture = Capture.live(job, requirements, {
    scenario = run and run.name or "serve",
    role = "client",
    revision = run and run.revision or protocol.MODERN,
    transport = job.port and "http" or "stdio",
    checks = checks,
  })
  local context, stop, was_played = ServeContext.new(capture), nil, false
  capture:say(declared.title or capture.start.scenario)
  local _, failure = coroutines.run(function()
    stop, was_played = play_rounds(context, declared, run and run.case and declared.cases[run.case] or {})
    if stop and not context.is_over then
      capture:say("The scenario goes no further: " .. stop.reason)
    end
    if stop and not context.current then
      context:server({ era = "dual" })
    end
    context:wait_until_over()
  end)
  if context.mistake then
    return { mistake = context.mistake }
  end
  stop = verdict_on(context, stop, was_played)
  return capture:conclude({ error = failure and failure.message, stop = stop })
end
