-- Finds the behaviours through which a driver of the official suite can play a scenario.
--
-- The scenario is first played with the reference client, which shows what it asks for. It is then
-- played with a simulated driver: the reference client going through the very steps of a behaviour. The
-- behaviour will do only if that passes, and meets all that the scenario bends.
local Context = require("harness.lua.scenario.context")
local Driver = require("harness.lua.scenario.driver")
local Judge = require("harness.lua.rules.judge")
local OfficialContext = require("harness.lua.commands.client.official.context")
local Recorder = require("harness.lua.trace.recorder")
local behaviours = require("harness.lua.commands.client.official.behaviours")
local coroutines = require("harness.lua.core.coroutines")
local execute = require("harness.lua.scenario.execute")
local launch = require("harness.lua.commands.client.official.launch")
local observe = require("harness.lua.commands.client.official.observe")
local plan = require("harness.lua.commands.client.official.plan")
local protocol = require("harness.lua.mcp.protocol")
local values = require("harness.lua.core.values")

---@class KeptPlanner: KeptDriver
---@field learned Learned

---@class Planner
---@field job Job
---@field file ScenarioFile
---@field requirements Requirement[]
---@field kept? KeptDriver the reference client's
---@field learned Learned
local Planner = {}
Planner.__index = Planner

local POSSIBLE = {
  connect = { "command", "client", "url", "mode", "capabilities", "answers", "apply_defaults", "credentials" },
  request = { "command", "client", "method", "params", "progress" },
  close = { "command", "client" },
}

---@param job Job
---@param file ScenarioFile
---@param requirements Requirement[]
---@return Planner
function Planner.new(job, file, requirements)
  local kept = job.kept --[[@as KeptPlanner?]]
  local learned = values.get(kept, "learned") or {}
  return setmetatable(
    { job = job, file = file, requirements = requirements, kept = kept, learned = learned },
    Planner
  )
end

---@return OfficialContext t with a recorder and a judge that are then thrown away
function Planner:new_context()
  local revision = self.job.run.revision
  local judge = Judge.new(self.requirements, "client", revision)
  return OfficialContext.new(self.job, Recorder.new({ revision = revision, judge = judge }))
end

---@param t Context
---@return Driver
function Planner:start_reference(t)
  local job = values.merge(self.job, { command = { self.job.program, "internal", "reference", "client" } })
  job.kept = self.kept
  local driver = Driver.start(Context.new(job, t.recorder, t.revision, "http"))
  driver.t.recorder = Recorder.new({ endless = true })
  return driver
end

---@param fields table a command
---@param is_busy boolean
---@return string? what no behaviour can do
local function impossibility(fields, is_busy)
  local members = POSSIBLE[fields.command]
  for _, key in ipairs(members and values.keys(fields) or {}) do
    if fields[key] and not values.has(members, key) then
      return ("%s with %s"):format(fields.command, key)
    end
  end
  if fields.mode and fields.mode ~= "auto" and fields.mode ~= "legacy" then
    return "pin a revision"
  end
  return not members and fields.command or is_busy and fields.method and "make two requests at once" or nil
end

---@param t OfficialContext
---@param driver Driver
---@param official string[]
---@return ConnectionUse[] uses filled in as the scenario is played
local function record_uses(t, driver, official)
  local uses, by_client, latest, is_leaving = {}, {}, nil, false
  function driver.connect(_, server, options)
    table.insert(uses, { options = options or {}, official = official, requests = {} })
    return Driver.connect(driver, server, options)
  end
  function driver.send(_, fields)
    local impossible = not is_leaving and impossibility(fields, latest ~= nil and not latest.report)
    if impossible then
      is_leaving = true
      t:skip("needs a driver of mcpspar's own kind: one of the official suite cannot " .. impossible)
    end
    local command = Driver.send(driver, fields)
    if fields.command == "connect" then
      by_client[fields.client] = uses[#uses]
    elseif fields.command == "request" then
      -- Whether it is optional is set on the command after it was sent.
      table.insert(
        by_client[fields.client].requests,
        setmetatable(values.merge(fields), { __index = command })
      )
      latest = command
    end
    return command
  end
  return uses
end

---@param t OfficialContext
---@param begin fun(driver: Driver)
---@return Failure?
function Planner:play(t, begin)
  local driver
  local failure = execute(t, self.file, function()
    driver = self:start_reference(t)
    begin(driver)
  end)
  self.kept = driver and not values.get(failure, "message") and driver:keep() or nil
  coroutines.reset()
  return failure
end

---@param use ConnectionUse
---@param behaviour Behaviour
---@return Plan?
function Planner:fit(use, behaviour)
  local revision, mode = self.job.run.revision, use.options.mode
  if mode and (mode == "auto") ~= protocol.is_modern(revision) then
    revision = mode == "auto" and protocol.MODERN or protocol.LEGACY
  end
  local known = observe.of(self.job, behaviour, revision, self.learned)
  local fitted = plan.fit(use, behaviour, revision, known)
  for _, request in ipairs(fitted and use.requests or {}) do
    if plan.find(assert(fitted).steps, 0, request.method, request.params) then
      observe.try_failure(self.job, behaviour, revision, known, request.method)
    end
  end
  return fitted
end

---@param uses ConnectionUse[]
---@param skipped integer how many fitting behaviours to pass over, where there are so many
---@return Plan[]? plans nil if some use has no behaviour, or all have been tried
function Planner:choose(uses, skipped)
  local plans, is_new = {}, skipped == 0
  local ok, failure = coroutines.run(function()
    for i, use in ipairs(uses) do
      local found = 0
      for _, behaviour in ipairs(behaviours.all) do
        local fitted = found <= skipped and plan.may_fit(use, behaviour) and self:fit(use, behaviour)
        plans[i], found = fitted or plans[i] or false, found + (fitted and 1 or 0)
      end
      is_new = is_new or found > skipped
    end
  end)
  assert(ok, failure)
  return is_new and not values.has(plans, false) and plans or nil
end

---@param t OfficialContext
---@return integer
local function count_bends(t)
  local count = 0
  for _ in pairs(t.bends) do
    count = count + 1
  end
  return count
end

---@param plans Plan[]
---@param bends integer
---@return boolean will_do
---@return Stop? stop how the simulated driver's run ended early
function Planner:dry_run(plans, bends)
  local t = self:new_context()
  local failure = self:play(t, function(driver)
    t:assign(plans, launch.simulated(driver))
    local close_all = t.subject.close_all
    function t.subject.close_all()
      close_all(t.subject)
      driver:close_all()
    end
  end)
  local stop = values.get(failure, "stop")
  for _, finding in ipairs(t.recorder.judge.findings) do
    if finding.broken > 0 and not t.recorder.judge:requirement(finding.id).profile then
      return false
    end
  end
  -- A chain that cannot be finished gives no pass, but may still fail.
  if failure and (not stop or stop.control_failed or not t.passes[1]) then
    return false, not values.get(stop, "control_failed") and stop or nil
  end
  return count_bends(t) >= bends or stop ~= nil
end

---@return Plan[]? plans
---@return Failure? failure why there are none
function Planner:assign()
  local t, uses, declared = self:new_context(), {}, assert(self.file.declared)
  local failure = self:play(t, function(driver)
    t.subject, uses =
      driver,
      record_uses(
        t,
        driver,
        values.get(declared.cases, t.job.run.case, "official") or declared.official or {}
      )
  end)
  if failure then
    return nil, failure
  end
  local stop
  for skipped = 0, #behaviours.all do
    local plans = self:choose(uses, skipped)
    if not plans then
      break
    end
    local will_do, ended = self:dry_run(plans, count_bends(t))
    if will_do then
      return plans
    end
    stop = stop or ended
  end
  local reason = "needs a driver of mcpspar's own kind: none of this one's behaviours makes the requests"
  return nil, { stop = stop or { verdict = "not-exercised", reason = reason }, located = true }
end

---@return KeptPlanner
function Planner:keep()
  return values.merge(self.kept, { learned = self.learned })
end

return Planner
