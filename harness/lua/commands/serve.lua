-- The "serve" job: plays a scenario's server for whatever connects.
local Capture = require("harness.lua.commands.capture")
local ServeContext = require("harness.lua.commands.serve.context")
local catalogue = require("harness.lua.rules.catalogue")
local coroutines = require("harness.lua.core.coroutines")
local errors = require("harness.lua.core.errors")
local loader = require("harness.lua.scenario.loader")
local protocol = require("harness.lua.mcp.protocol")

---@type ScenarioDeclaration
local WELL_BEHAVED = {
  title = "A well-behaved server of both eras",
  run = function(t)
    t:server({ era = "dual" })
  end,
}

---@param context ServeContext
---@param declared ScenarioDeclaration
---@param case table
---@return Stop? stop why the latest round that had a client ended early
local function play_rounds(context, declared, case)
  local stop
  local is_first = true
  repeat
    local ok, failure = errors.try(declared.run, context, case)
    if not ok and failure.message then
      error(failure, 0)
    end
    local had_client = context:end_round()
    stop = not ok and (had_client or is_first) and failure.stop or stop
    is_first = false
    -- On stdio a new connection is a new process, and a mock that awaits no client has no rounds.
    local is_repeatable = had_client and context.transport == "http" and not context.is_over
    if is_repeatable then
      context.capture:say("The scenario is over, and starts again with the next connection.")
    end
  until not is_repeatable
  return stop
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
  local context, stop = ServeContext.new(capture), nil
  capture:say(declared.title or capture.start.scenario)
  local _, failure = coroutines.run(function()
    stop = play_rounds(context, declared, run and run.case and declared.cases[run.case] or {})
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
  elseif context.has_checked or not (checks and checks[1]) then
    stop = nil
  else
    local reason = stop and stop.reason or "what it checks can only be learned from a driver's report"
    stop = { verdict = "not-exercised", reason = reason }
  end
  return capture:conclude({ error = failure and failure.message, stop = stop })
end
