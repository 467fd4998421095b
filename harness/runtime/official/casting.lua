-- Finds the behaviours through which a driver of the official suite can play a scenario.
--
-- The scenario is first played with the reference client, which shows what it asks for. It is then
-- played with an understudy: the reference client going through the very steps of a behaviour. The
-- behaviour will do only if the understudy passes, and meets all that the scenario bends.
local Context = require("harness.runtime.context")
local Driver = require("harness.runtime.driver")
local Judge = require("harness.runtime.judge")
local OfficialContext = require("harness.runtime.official.context")
local Tape = require("harness.runtime.tape")
local behaviours = require("harness.runtime.official.behaviours")
local habits = require("harness.runtime.official.habits")
local launch = require("harness.runtime.official.launch")
local part = require("harness.runtime.official.part")
local perform = require("harness.runtime.perform")
local protocol = require("peers.protocol")
local tasks = require("harness.runtime.tasks")
local values = require("harness.runtime.values")

---@class KeptCasting: KeptDriver
---@field learned Learned

---@class Casting
---@field job Job
---@field file ScenarioFile
---@field requirements Requirement[]
---@field kept? KeptDriver the reference client's
---@field learned Learned
local Casting = {}
Casting.__index = Casting

local POSSIBLE = {
  connect = { "command", "client", "url", "mode", "capabilities", "answers", "apply_defaults", "credentials" },
  request = { "command", "client", "method", "params", "progress" },
  close = { "command", "client" },
}

---@param job Job
---@param file ScenarioFile
---@param requirements Requirement[]
---@return Casting
function Casting.new(job, file, requirements)
  local kept = job.kept --[[@as KeptCasting?]]
  local learned = values.get(kept, "learned") or {}
  return setmetatable(
    { job = job, file = file, requirements = requirements, kept = kept, learned = learned },
    Casting
  )
end

---@return OfficialContext t with a tape and a judge that are then thrown away
function Casting:new_context()
  local revision = self.job.run.revision
  local judge = Judge.new(self.requirements, "client", revision)
  return OfficialContext.new(self.job, Tape.new({ revision = revision, judge = judge }))
end

---@param t Context
---@return Driver
function Casting:start_reference(t)
  local job = values.merge(self.job, { command = { self.job.program, "internal", "reference", "client" } })
  job.kept = self.kept
  local driver = Driver.start(Context.new(job, t.tape, t.revision, "http"))
  driver.t.tape = Tape.new({ endless = true })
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
---@return Wish[] wishes filled in as the scenario is played
local function eavesdrop(t, driver, official)
  local wishes, by_client, latest, is_leaving = {}, {}, nil, false
  function driver.connect(_, server, options)
    table.insert(wishes, { options = options or {}, official = official, requests = {} })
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
      by_client[fields.client] = wishes[#wishes]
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
  return wishes
end

---@param t OfficialContext
---@param begin fun(driver: Driver)
---@return Failure?
function Casting:play(t, begin)
  local driver
  local failure = perform(t, self.file, function()
    driver = self:start_reference(t)
    begin(driver)
  end)
  self.kept = driver and not values.get(failure, "message") and driver:keep() or nil
  tasks.reset()
  return failure
end

---@param wish Wish
---@param behaviour Behaviour
---@return Part?
function Casting:fit(wish, behaviour)
  local revision, mode = self.job.run.revision, wish.options.mode
  if mode and (mode == "auto") ~= protocol.is_modern(revision) then
    revision = mode == "auto" and protocol.MODERN or protocol.LEGACY
  end
  local known = habits.of(self.job, behaviour, revision, self.learned)
  local fitted = part.fit(wish, behaviour, revision, known)
  for _, request in ipairs(fitted and wish.requests or {}) do
    if part.find(assert(fitted).steps, 0, request.method, request.params) then
      habits.try_failure(self.job, behaviour, revision, known, request.method)
    end
  end
  return fitted
end

---@param wishes Wish[]
---@param skipped integer how many fitting behaviours to pass over, where there are so many
---@return Part[]? parts nil if some wish has no behaviour, or all have been tried
function Casting:choose(wishes, skipped)
  local parts, is_new = {}, skipped == 0
  local ok, failure = tasks.run(function()
    for i, wish in ipairs(wishes) do
      local found = 0
      for _, behaviour in ipairs(behaviours.all) do
        local fitted = found <= skipped and part.may_fit(wish, behaviour) and self:fit(wish, behaviour)
        parts[i], found = fitted or parts[i] or false, found + (fitted and 1 or 0)
      end
      is_new = is_new or found > skipped
    end
  end)
  assert(ok, failure)
  return is_new and not values.has(parts, false) and parts or nil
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

---@param parts Part[]
---@param bends integer
---@return boolean will_do
---@return Stop? stop how the understudy's run ended early
function Casting:audition(parts, bends)
  local t = self:new_context()
  local failure = self:play(t, function(driver)
    t:cast(parts, launch.understudy(driver))
    local close_all = t.subject.close_all
    function t.subject.close_all()
      close_all(t.subject)
      driver:close_all()
    end
  end)
  local stop = values.get(failure, "stop")
  for _, finding in ipairs(t.tape.judge.findings) do
    if finding.broken > 0 and not t.tape.judge:requirement(finding.id).profile then
      return false
    end
  end
  -- A chain that cannot be finished gives no pass, but may still fail.
  if failure and (not stop or stop.control_failed or not t.passes[1]) then
    return false, not values.get(stop, "control_failed") and stop or nil
  end
  return count_bends(t) >= bends or stop ~= nil
end

---@return Part[]? parts
---@return Failure? failure why there are none
function Casting:cast()
  local t, wishes, declared = self:new_context(), {}, assert(self.file.declared)
  local failure = self:play(t, function(driver)
    t.subject, wishes =
      driver,
      eavesdrop(t, driver, values.get(declared.cases, t.job.run.case, "official") or declared.official or {})
  end)
  if failure then
    return nil, failure
  end
  local stop
  for skipped = 0, #behaviours.all do
    local parts = self:choose(wishes, skipped)
    if not parts then
      break
    end
    local will_do, ended = self:audition(parts, count_bends(t))
    if will_do then
      return parts
    end
    stop = stop or ended
  end
  local reason = "needs a driver of mcpspar's own kind: none of this one's behaviours makes the requests"
  return nil, { stop = stop or { verdict = "not-exercised", reason = reason }, located = true }
end

---@return KeptCasting
function Casting:keep()
  return values.merge(self.kept, { learned = self.learned })
end

return Casting
